import { posix } from "node:path";
import type { Trace } from "../../src/trace/trace.ts";

const ABSOLUTE = /^(\/|[A-Za-z]:[\\/])/;

/** Returns the paths that a run's tools were given. */
export function pathsIn({ turns }: Trace): Set<string> {
  const operations = turns.flatMap((turn) => turn.operations);
  return new Set(operations.flatMap((operation) => (operation.kind === "shell" ? [] : (operation.path ?? []))));
}

/** Yields each way to split an absolute POSIX or Windows path into a folder and a relative path with forward slashes. */
export function* pathSplits(path: string): Generator<[folder: string, rest: string]> {
  for (const { index } of ABSOLUTE.test(path) ? path.matchAll(/[/\\]/g) : []) {
    if (index > 0) yield [path.slice(0, index), path.slice(index + 1).replaceAll("\\", "/")];
  }
}

/** Returns the folder that, joined with `relative`, gives the absolute `path`. */
export function rootOf(path: string, relative: string): string | null {
  const wanted = relative.replaceAll("\\", "/");
  return [...pathSplits(path)].find(([, rest]) => rest === wanted)?.[0] ?? null;
}

/**
 * The folder that a prompt names after some lead-in. Its name may hold spaces and a sentence may go on after it, so it is
 * one word unless the run's own paths show more.
 */
export function statedRoot(prompt: string, leadIn: RegExp, trace: Trace): string | null {
  const stated = new RegExp(`(?:${leadIn.source})\\s{0,9}((?:/|[A-Za-z]:[\\\\/])[^\\s<\`'"]+)([^\\n<]*)`).exec(prompt);
  if (!stated) return null;
  const [, word = "", more = ""] = stated;
  const longer = [...(more.trim() ? pathsIn(trace) : [])]
    .flatMap((path) => Array.from(pathSplits(path), ([folder]) => folder))
    .filter((folder) => folder.length > word.length && (word + more).startsWith(folder));
  return longer.sort((a, b) => b.length - a.length)[0] ?? word.replace(/(?<=[^./\\])\.+$/, "");
}

/** Infers the root from a file that an editor names by its absolute path and a command names by its relative path. */
export function rootByCommands(trace: Trace): string | null {
  const words = new Set<string>();
  for (const operation of trace.turns.flatMap((turn) => turn.operations)) {
    if (operation.kind !== "shell") continue;
    const moves = operation.cwd !== undefined || /\b(cd|pushd) /.test(operation.command);
    if (moves && operation.persistent) break;
    // What `find` looks for may lie at any depth.
    if (!moves)
      for (const word of operation.command.replace(/ -i?name \S+/g, "").split(/[\s"';|&<>()]+/))
        words.add(word.replaceAll("\\", "/"));
  }
  for (const path of pathsIn(trace)) for (const [folder, rest] of pathSplits(path)) if (words.has(rest)) return folder;
  return rootByEditors(trace);
}

/** Infers the root from a file that an editor names by its relative path and a command names by its absolute path. */
function rootByEditors(trace: Trace): string | null {
  const relative = new Set([...pathsIn(trace)].filter((path) => path.includes("/")));
  for (const operation of trace.turns.flatMap((turn) => turn.operations)) {
    if (operation.kind !== "shell") continue;
    const folder = /^\s*cd (\/[\w./-]+) *&&/.exec(operation.command)?.[1];
    for (const word of operation.command.split(/[\s"';|&<>()]+/, 50)) {
      const path = folder && !ABSOLUTE.test(word) ? posix.join(folder, word) : word;
      for (const [top, rest] of pathSplits(path)) if (relative.has(rest) && !top.startsWith("/tmp")) return top;
    }
  }
  return null;
}
