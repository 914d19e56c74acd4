import type { Edit } from "../../src/trace/operations.ts";

export interface Block {
  path: string;
  search: string[];
  replace: string[];
}

/** A match counts as part of the code that the prompt showed if this many lines on each side are in the prompt too. */
const MARGIN = 2;

/** Finds a reply's SEARCH/REPLACE blocks. Each belongs to the last `### path` before it, and a repeat counts once. */
export function blocksIn(reply: string): Block[] {
  const blocks = new Map<string, Block>();
  let path = "";
  let block: Block | undefined;
  let side: string[] = [];
  for (const line of reply.split(/\r?\n/)) {
    if (/^<{5,9} SEARCH/.test(line)) {
      side = [];
      block = { path, search: side, replace: [] };
    } else if (!block) path = /^### +`?([^\s`]+[./][^\s`]+)`?\s*$/.exec(line)?.[1] ?? path;
    else if (/^={5,9}\s*$/.test(line) && side === block.search) side = block.replace;
    else if (/^>{5,9} REPLACE/.test(line)) {
      blocks.set(JSON.stringify(block), block);
      block = undefined;
    } else side.push(line);
  }
  return [...blocks.values()];
}

/** Agentless applies the last block first, to whole lines, wherever they occur in the code that its prompt showed. */
export function editsOf(blocks: readonly Block[], original: string, prompt: string): Edit[] {
  const lines = original.split("\n");
  return blocks.toReversed().flatMap(({ path, ...block }): Edit[] => {
    const [search, replace] = [withoutEllipsis(block.search), withoutEllipsis(block.replace)];
    const isAt = (at: number): boolean => search.every((line, offset) => lines[at + offset] === line);
    const starts = search.length === 0 ? [] : [...lines.keys()].filter(isAt);
    const isShown = (at: number): boolean =>
      prompt.includes(lines.slice(Math.max(at - MARGIN, 0), at + search.length + MARGIN).join("\n"));
    const chosen = starts.length > 1 && starts.some(isShown) ? starts.filter(isShown) : starts;
    if (chosen.length === 0) return [refusedEdit({ path, ...block }, "the lines to replace are not in the file")];
    let limit = lines.length;
    return chosen.toReversed().flatMap((at): Edit[] => {
      if (at + search.length > limit) return [];
      limit = at;
      lines.splice(at, search.length, ...replace);
      return [{ kind: "splice", path, start: at + 1, count: search.length, lines: replace }];
    });
  });
}

function withoutEllipsis(lines: string[]): string[] {
  return lines[0] === "..." && lines.length > 1 ? lines.slice(1) : lines;
}

export function refusedEdit({ path, search, replace }: Block, refused: string): Edit {
  return { kind: "replace", path, old: search.join("\n"), new: replace.join("\n"), refused };
}
