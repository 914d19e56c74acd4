import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Node, Parser } from "web-tree-sitter";
import { packagePath } from "../io/package.ts";
import { unoptimised } from "./unoptimised.ts";

// Node has this global, but its types are only in the library for browsers.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

export type Grammar = "bash" | "go" | "javascript" | "python" | "tsx" | "typescript";

const GRAMMARS: Record<string, Grammar> = {
  ".py": "python",
  ".pyi": "python",
  ".js": "javascript",
  ".jsx": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".ts": "typescript",
  ".mts": "typescript",
  ".cts": "typescript",
  ".tsx": "tsx",
  ".go": "go",
  ".sh": "bash",
};

/** Parses code and hands its tree to `read`. The tree lives in wasm memory and is freed on return: keep no node. */
export type Parse = <T>(code: string, read: (root: Node) => T) => T;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS[extname(path).toLowerCase()];
}

export async function loadParser(grammar: Grammar): Promise<Parse> {
  const loading = parsers.get(grammar) ?? createParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  return (code, read) => {
    const tree = parser.parse(code);
    if (!tree) throw new Error(`the ${grammar} parser gave no tree`);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

async function createParser(grammar: Grammar): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const { Language, Parser } = await runtime;
  const bytes = await readFile(packagePath("dist", "grammars", `${grammar}.wasm`));
  const compile = (): object => new WebAssembly.Module(bytes);
  // Node 24 takes half a gigabyte to optimise the lexer for bash.
  return new Parser().setLanguage(Language.loadSync(grammar === "bash" ? unoptimised(compile) : compile()));
}
