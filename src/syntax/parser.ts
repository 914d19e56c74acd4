import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import type { Node, Parser } from "web-tree-sitter";
import { packagePath } from "../io/package.ts";
import { endingOf, languageOf } from "../languages/registry.ts";
import { explainLoadFailure } from "./wasm-memory.ts";

/** Parses code and hands its tree to `read`, which must keep no node, because the tree is freed afterwards. */
export type Parse = <T>(code: string, read: (root: Node) => T) => T;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

export function grammarOf(path: string): string | undefined {
  return languageOf(path)?.grammars[endingOf(path)];
}

export async function loadParser(grammar: string): Promise<Parse> {
  const loading = parsers.get(grammar) ?? createParser(grammar).catch(explainLoadFailure);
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

async function createParser(grammar: string): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const { Language, Parser } = await runtime;
  const bytes = gunzipSync(await readFile(packagePath("dist", "grammars", `${grammar}.wasm.gz`)));
  return new Parser().setLanguage(await Language.load(bytes));
}
