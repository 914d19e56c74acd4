import { asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import type { Edit } from "../../src/trace/operations.ts";
import type { Call } from "../../src/trace/trace.ts";
import { withImage } from "./images.ts";
import { readListing, withoutPhantomLine } from "./numbered.ts";
import { editsByResult, reportsFailure } from "./outcome.ts";
import { decoded, integerArgument, type Meaning, pathArgument, stringArgument, type Tool } from "./tool.ts";

export const CREATED = /\b(File created successfully|Successfully created and wrote to new file|Created new file)/;
const FINAL_CONTENT = /<final_file_content path="[^"]*">\n([\s\S]*)\n<\/final_file_content>/;
const LINE_NUMBER = /^(start|end|from|insert)(_?line)?$|^line_?(number|start|range)?$/i;
const CONTENT = ["content", "contents", "file_text", "file_content", "text", "code", "data"];

/** Cline shows the file as it was saved, after any changes by the formatter or the user. */
export function savedEdits(edits: Edit[], call: Call): Meaning {
  const echoed = FINAL_CONTENT.exec(call.result ?? "")?.[1];
  // Roo numbers the lines.
  const after = /^ *1 \| /.test(echoed ?? "") ? echoed?.replace(/^ *\d+ \| ?/gm, "") : echoed;
  const operations = editsByResult(edits, call);
  return { operations: after === undefined ? operations : withImage(operations, { after }) };
}

export const writeFile: Tool = {
  names: [
    ...["write", "write_file", "writefile", "write_to_file", "create_file", "file_write", "save_file"],
    ...["write_text_file", "file_writer_tool", "file writer tool", "filewritertool"],
  ],
  interpret(input, call) {
    const [name, text] = [pathArgument(input), stringArgument(input, ...CONTENT)];
    const takesLines = Object.keys(input).some((key) => input[key] != null && LINE_NUMBER.test(key));
    if (!name || text === undefined || takesLines) return undefined;
    const folder = asString(input.directory)?.replace(/\/$/, "");
    const path = folder && !name.startsWith("/") ? `${folder}/${name}` : name;
    if (input.append === true || /^a(ppend)?$/.test(asString(input.mode) ?? "")) {
      return savedEdits([{ kind: "append", path, text }], call);
    }
    return savedEdits(
      [{ kind: "put", path, text, ...(CREATED.test(call.result?.slice(0, 200) ?? "") && { creates: true }) }],
      call,
    );
  },
};

export const appendFile: Tool = {
  names: ["append_file", "append_to_file"],
  interpret(input, call) {
    const [path, text] = [pathArgument(input), stringArgument(input, ...CONTENT)];
    return path && text !== undefined ? savedEdits([{ kind: "append", path, text }], call) : undefined;
  },
};

/** Interprets a literal search and replace, or a list of them, under the names that different agents give it. */
export const editFile: Tool = {
  names: [
    ...[
      "edit",
      "editor",
      "multiedit",
      "multi_edit",
      "replace",
      "edit_file",
      "editfile",
      "file_edit",
      "patch",
      "str_replace",
    ],
    ...["search_replace", "search_and_replace", "replace_in_file", "replace_string_in_file", "strreplacefile"],
  ],
  interpret(input, call) {
    const path = pathArgument(input);
    if (!path) return undefined;
    const listed = asObjects(decoded(input.edits));
    const edits = (listed.length > 0 ? listed : [input]).flatMap((one) => replacement(path, one) ?? []);
    if (edits.length === 0) return undefined;
    if (input.dryRun === true) return {};
    const [only] = edits;
    const echoed = edits.length === 1 && call.result?.includes("`cat -n`");
    const [shown] = echoed ? readListing(call.result ?? "", /^ *(\d+)[\t→]/).windows : [];
    return savedEdits(only && shown ? [{ ...only, echo: withoutPhantomLine(shown) }] : edits, call);
  },
};

function replacement(path: string, input: JsonObject): Edit | undefined {
  const old = stringArgument(input, "old_string", "oldString", "old_str", "oldText", "old_text", "old", "search");
  const typed = stringArgument(input, "new_string", "newString", "new_str", "newText", "new_text", "new", "replace");
  if (old === undefined || typed === undefined) return undefined;
  if (old === "") return { kind: "put", path, text: typed };
  const all =
    [input.replace_all, input.replaceAll, input.allow_multiple].some((flag) => String(flag) === "true") ||
    (integerArgument(input, "expected_replacements") ?? 1) > 1;
  return { kind: "replace", path, old, new: typed, ...(all && { all }) };
}

/** Roo inserts before the given line, or at the end of the file if the line is 0. */
export const insertLines: Tool = {
  names: ["insert_content"],
  interpret(input, call) {
    const [path, text, start] = [pathArgument(input), asString(input.content), integerArgument(input, "line")];
    if (!path || text === undefined || start === undefined) return undefined;
    const lines = text.split("\n");
    if (start <= 0) return savedEdits([{ kind: "append", path, text }], call);
    return savedEdits([{ kind: "splice", path, start, count: 0, lines }], call);
  },
};

export const deleteFile: Tool = {
  names: ["delete_file", "remove_file", "file_delete"],
  interpret(input, call) {
    const path = pathArgument(input);
    return path ? savedEdits([{ kind: "delete", path }], call) : undefined;
  },
};

export const moveFile: Tool = {
  names: ["move_file", "rename_file"],
  interpret(input, call) {
    const path = stringArgument(input, "source", "source_path", "old_path");
    const to = stringArgument(input, "destination", "destination_path", "new_path");
    return path && to ? savedEdits([{ kind: "move", path, to }], call) : undefined;
  },
};

/** These tools' arguments do not fix the saved text, because they serialise a structure or have a model merge a draft. */
export const reserialise: Tool = {
  names: ["json_edit_tool", "notebookedit", "notebook_edit", "edit_file"],
  interpret(input, { name, result, isError }) {
    const path = pathArgument(input) ?? asString(input.notebook_path);
    if (!path || input.operation === "view" || isError || reportsFailure(result ?? "")) return {};
    return { operations: [{ kind: "opaque", path, reason: `the log does not hold the text that ${name} saved` }] };
  },
};
