import type { JsonObject } from "../../src/io/json.ts";
import { type Window, wholeFile } from "../../src/trace/operations.ts";
import { readListing, withoutPhantomLine } from "./numbered.ts";
import { reportsFailure } from "./outcome.ts";
import { decoded, pathArgument, type Tool } from "./tool.ts";

/** In order, these are the line numbers of Claude Code and `cat -n`, old OpenCode, new OpenCode, Cline and Roo, and Codex. */
const NUMBERINGS = [/^ *(\d+)[\t→]/, /^(\d{5})\| ?/, /^(\d+):(?: |$)/, /^ *(\d+) \|(?: |$)/, /^L(\d+): ?/];
const RANGE = ["offset", "limit", "start_line", "end_line", "line_range", "head", "tail"];
const PARTIAL = /^\W*(IMPORTANT: The file content has been truncated|Showing lines|\d+ more lines)|\btruncated\b/im;
/** Readers cut a line of this length short, some without saying so. */
const LONG_LINE = 2000;

export const readFile: Tool = {
  names: ["read", "read_file", "readfile", "read_text_file", "view_file", "file_read"],
  interpret(input, { name, result, isError }, _dialect, { images }) {
    const path = pathArgument(input);
    if (!path || !result || isError) return {};
    const windows = numberedWindows(result) ?? plainWindows(result, input, name);
    // An empty window holds the place for the log's own copy of the file, which is filled in later.
    if (windows.length === 0 && images) windows.push({ start: null, lines: [] });
    return { operations: windows.map((window) => ({ kind: "sight", path, window })) };
  },
};

function numberedWindows(result: string): Window[] | undefined {
  const opening = result.split("\n", 6).find((line) => line.trim() && !/^(<[a-z_]+[ >]|Here's the result)/.test(line));
  const numbering = NUMBERINGS.find((pattern) => pattern.test(opening ?? ""));
  if (!numbering) return undefined;
  const windows = readListing(result, numbering).windows.flatMap(withoutLongLines);
  const total = Number(/^\(End of file - total (\d+) lines\)$/m.exec(result)?.[1]);
  return windows.map((window) => {
    const shown = withoutPhantomLine(window);
    const isLast = (window.start ?? 1) + window.lines.length - 1 === total;
    return isLast ? { ...shown, lines: [...shown.lines, ""], reachesEnd: true } : shown;
  });
}

function withoutLongLines({ start, lines }: Window): Window[] {
  const windows: Window[] = [{ start, lines: [] }];
  for (const [offset, line] of lines.entries()) {
    if (line.length < LONG_LINE) windows.at(-1)?.lines.push(line);
    else windows.push({ start: (start ?? 1) + offset + 1, lines: [] });
  }
  return windows.filter((window) => window.lines.length > 0);
}

/** Text with no line numbers may start with a tool's heading, so it is a whole file only if the tool is known to add none. */
function plainWindows(result: string, input: JsonObject, name: string): Window[] {
  const isWrapped = /^\s*<(system-reminder|path|file)/.test(result) || decoded(result) !== result;
  if (isWrapped || reportsFailure(result) || PARTIAL.test(result) || !result.includes("\n")) return [];
  const isWhole = name === "read" && "path" in input && RANGE.every((key) => input[key] == null);
  return [isWhole ? wholeFile(result) : withoutPhantomLine({ start: null, lines: result.split("\n") })];
}
