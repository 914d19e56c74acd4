import { asString, type JsonObject } from "../../src/io/json.ts";
import type { Edit, Operation, Window } from "../../src/trace/operations.ts";
import type { Call } from "../../src/trace/trace.ts";
import { type Listing, readListing, withoutPhantomLine } from "./numbered.ts";
import { firstLine, reportsSuccess, unanswered } from "./outcome.ts";
import { type Dialect, integerArgument, stringArgument, type Tool } from "./tool.ts";

const SUCCESS = /^(File created successfully|The file .* has been edited|Last edit to .* undone|File deleted at: )/m;
/** SWE-agent's outline of a large Python file puts a space, not a tab, between a line's number and its text. */
const OUTLINE_LINE = /^ *(\d+) /;
/** The editor shows this many lines on each side of an edit. */
const ECHO_MARGIN = 4;

/** Interprets the editor that OpenHands, SWE-agent, Trae and Inspect each took from Anthropic's. */
export const stringEditor: Tool = {
  names: [
    "str_replace_editor",
    "file_editor",
    "str_replace_based_edit_tool",
    "text_editor",
    "planning_file_editor",
    "edit_tool",
    "editor",
  ],
  interpret(input, call, dialect) {
    const path = asString(input.path);
    if (!path || input.command === undefined) return undefined;
    if (input.command === "view") return { operations: sights(path, input, call, dialect) };
    const edit = editOf(path, input);
    if (!edit) return {};
    // `text_editor` is Inspect's, which expands tabs too.
    const expandsTabs =
      (dialect.expandsTabs || call.name === "text_editor") && (edit.kind === "replace" || edit.kind === "splice");
    return { operations: [editByResult(expandsTabs ? { ...edit, expandsTabs } : edit, call)] };
  },
};

function sights(path: string, input: JsonObject, { result }: Call, { dropsRanges }: Dialect): Operation[] {
  if (result?.startsWith("<NOTE>This file is too large to display entirely")) {
    return readListing(result, OUTLINE_LINE).windows.map((window) => ({ kind: "sight", path, window }));
  }
  if (!result || result.startsWith("ERROR") || !result.includes("`cat -n`")) return [];
  const listing = readListing(result);
  const whole = !input.view_range && !dropsRanges ? wholeListing(listing) : undefined;
  return (whole ? [whole] : listing.windows.map(withoutPhantomLine)).map((window) => ({ kind: "sight", path, window }));
}

function wholeListing({ windows: [window, ...others], clipped }: Listing): Window | undefined {
  // Newer editors do not number what follows the last newline, so their listing cannot tell whether there is one.
  const showsEnd = window?.lines.at(-1) === "";
  const isWhole = window?.start === 1 && showsEnd && !clipped && others.length === 0;
  return isWhole ? { ...window, reachesEnd: true } : undefined;
}

function editOf(path: string, input: JsonObject): Edit | undefined {
  const typed = stringArgument(input, "new_str", "insert_text") ?? "";
  switch (asString(input.command)?.trim()) {
    case "create":
      return { kind: "put", path, text: asString(input.file_text) ?? "", creates: true };
    case "str_replace":
      return { kind: "replace", path, old: asString(input.old_str) ?? "", new: typed };
    case "insert": {
      const after = integerArgument(input, "insert_line") ?? -1;
      return { kind: "splice", path, start: after >= 0 ? after + 1 : null, count: 0, lines: typed.split("\n") };
    }
    case "undo_edit":
      return { kind: "undo", path };
    default:
      return undefined;
  }
}

/** The result decides whether an edit happened. */
function editByResult(edit: Edit, { result, isError }: Call): Operation {
  if (result === null) return unanswered(edit.path);
  if (isError || result.startsWith("ERROR")) return { ...edit, refused: firstLine(result) };
  if (!SUCCESS.test(result)) {
    if (!reportsSuccess(result)) return { ...edit, refused: firstLine(result) };
    // This is some other editor of the same name, which may overwrite a file that exists.
    if (edit.kind === "put") return { ...edit, creates: false };
  }
  const listing = readListing(result);
  const [shown] = listing.windows;
  if (!shown || edit.kind === "put") return edit;
  if (edit.kind === "undo") return { ...edit, echo: wholeListing(listing) ?? withoutPhantomLine(shown) };

  const echo = withoutPhantomLine(shown);
  if (edit.kind !== "splice") return { ...edit, echo };
  return { ...edit, start: edit.start ?? insertedAt(edit.lines, shown), echo };
}

/** Finds where inserted lines begin. The echo starts a full margin above them, except near the top of a file. */
function insertedAt(typed: string[], { start, lines }: Window): number | null {
  if (start !== 1) return (start ?? 1) + ECHO_MARGIN;
  for (let offset = ECHO_MARGIN; offset >= 0; offset -= 1) {
    const shown = lines.slice(offset, offset + typed.length);
    if (shown.length > 0 && shown.every((line, position) => line === typed[position])) return offset + 1;
  }
  return null;
}
