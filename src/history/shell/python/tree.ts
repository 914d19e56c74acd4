import type { Node } from "web-tree-sitter";

/** This is a node of a Python script, copied out of the parser's memory. */
export interface SyntaxNode {
  type: string;
  text: string;
  /** Lines are numbered from 1. */
  line: number;
  /** This is the node's role in its parent, such as "left" or "body". */
  field: string | null;
  /** These are the named children, without comments. */
  children: SyntaxNode[];
  /** These are all the children, operators and punctuation too. */
  parts: SyntaxNode[];
}

const LEAVES = new Set([
  "string_content",
  "string_start",
  "string_end",
  "identifier",
  "integer",
  "comment",
  ..."(),.:=[]",
]);

export function copyTree(root: Node, source: string): SyntaxNode {
  const cursor = root.walk();
  // Each question to the cursor crosses into wasm, so what the source or the grammar can tell is asked of them.
  const { language } = root.tree;
  let [line, lineEnd] = [1, source.indexOf("\n")];
  const copy = (typeId: number): SyntaxNode => {
    const { startIndex, endIndex } = cursor;
    while (lineEnd >= 0 && lineEnd < startIndex) [line, lineEnd] = [line + 1, source.indexOf("\n", lineEnd + 1)];
    const tree: SyntaxNode = {
      type: language.types[typeId] ?? "ERROR",
      text: source.slice(startIndex, endIndex),
      line,
      field: cursor.currentFieldName,
      children: [],
      parts: [],
    };
    if (LEAVES.has(tree.type) || !cursor.gotoFirstChild()) return tree;
    do {
      const { nodeTypeId } = cursor;
      const child = copy(nodeTypeId);
      if (child.type === "comment" || child.type === "line_continuation") continue;
      tree.parts.push(child);
      if (language.nodeTypeIsNamed(nodeTypeId)) tree.children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return tree;
  };
  try {
    return copy(cursor.nodeTypeId);
  } finally {
    cursor.delete();
  }
}

export const field = (tree: SyntaxNode, name: string): SyntaxNode | undefined =>
  tree.parts.find((part) => part.field === name);

export function descendants(tree: SyntaxNode): SyntaxNode[] {
  const found = [tree];
  for (const node of found) for (const child of node.children) found.push(child);
  return found;
}
