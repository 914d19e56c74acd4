import type { JsonObject } from "../../src/io/json.ts";
import type { Edit, Operation, Window } from "../../src/trace/operations.ts";
import { readListing } from "./numbered.ts";
import { firstLine } from "./outcome.ts";
import { integerArgument, stringArgument, type Tool } from "./tool.ts";

const HEADER = /^\[File: (.+?) \((\d+) lines total\)\]$/m;
const SUCCESS = /^(Edit successful|Text replaced|File updated)/m;
const ROLLED_BACK = /^Your changes have NOT been applied/m;
const ORIGINAL = /^\[?This is the original code before your edit/m;

export interface FileWindow {
  path: string;
  total: number;
  window?: Window;
}

/** Interprets SWE-agent's editor, which works on the open file and prints a window of it after every command. */
export const windowedEditor: Tool = {
  names: ["open", "goto", "scroll_up", "scroll_down", "set_cursors", "create", "edit", "insert"],
  interpret(input, { name, result }) {
    const writes = name === "edit" || name === "insert";
    const path = stringArgument(input, "open_file") ?? null;
    const unknown: Operation = { kind: "opaque", path, reason: "the log does not show what this edit changed" };
    if (result === null) return writes && path ? { operations: [unknown] } : undefined;
    const text = result.replaceAll("\r\n", "\n");
    const shown = readFileWindow(text);
    if (!shown) {
      if (!writes || !path) return undefined;
      const edit = editOf(input, { path, total: 0 });
      if (SUCCESS.test(text)) return { operations: [edit && name === "edit" ? edit : unknown] };
      return edit && { operations: [{ ...edit, refused: firstLine(text) }] };
    }
    if (name === "create") return { operations: created(shown, text) };
    if (!writes) return { operations: sightOf(shown) };

    const edit = editOf(input, shown);
    if (ROLLED_BACK.test(text)) {
      // The first of the two windows is text that was never saved.
      const original = readFileWindow(text.split(ORIGINAL)[1] ?? "");
      return { operations: [...sightOf(original), ...(edit ? [{ ...edit, refused: firstLine(text) }] : [])] };
    }
    // The tool replaces every match even when the flag is "False", so its report decides and not its arguments.
    if (edit?.kind === "replace" && /^Replaced \d+ occurrences/m.test(text)) edit.all = true;
    return { operations: [{ ...(edit ?? { ...unknown, path: shown.path }), echo: shown.window }] };
  },
};

/** Reads the first window in a text. A window cannot show whether its file ends in a newline, so that is assumed. */
export function readFileWindow(text: string): FileWindow | undefined {
  const header = HEADER.exec(text);
  if (!header) return undefined;
  const [path, total] = [header[1] ?? "", Number(header[2])];
  const [window] = readListing(text.slice(header.index), /^(\d+)[:|]/).windows;
  if (!window || total === 0) return { path, total };
  const isLast = (window.start ?? 1) + window.lines.length - 1 === total;
  return { path, total, window: isLast ? { ...window, lines: [...window.lines, ""], reachesEnd: true } : window };
}

export function sightOf(shown: FileWindow | undefined): Operation[] {
  return shown?.window ? [{ kind: "sight", path: shown.path, window: shown.window }] : [];
}

/** The old `create` writes one newline and the new one nothing. Either merely opens a file that is there. */
function created(shown: FileWindow, text: string): Operation[] {
  if (/already exists/.test(text.split(HEADER, 1)[0] ?? "") || shown.window?.lines.some(Boolean)) return sightOf(shown);
  return [{ kind: "put", path: shown.path, text: "\n".repeat(shown.total), creates: true }];
}

function editOf(input: JsonObject, { path, total }: FileWindow): Edit | undefined {
  const [old, typed] = [stringArgument(input, "search"), stringArgument(input, "replace") ?? ""];
  if (old !== undefined) return { kind: "replace", path, old, new: typed };

  const body = stringArgument(input, "replacement_text");
  const [start, end] = [integerArgument(input, "start_line"), integerArgument(input, "end_line")];
  if (body !== undefined && start !== undefined && end !== undefined) {
    const from = Math.max(start, 1);
    return { kind: "splice", path, start: from, count: Math.max(end - from + 1, 0), lines: linesOf(body) };
  }
  const inserted = stringArgument(input, "text");
  if (inserted === undefined) return undefined;
  const lines = linesOf(inserted);
  const after = Math.min(integerArgument(input, "line") ?? total, total - lines.length);
  return { kind: "splice", path, start: Math.max(after, 0) + 1, count: 0, lines };
}

export function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}
