import { asInteger, asObject, asObjects, asString } from "../../src/io/json.ts";
import type { Call } from "../../src/trace/trace.ts";
import type { AgentRun, Equivalent } from "../run/agent-run.ts";

const FENCED = /^(?:File: .*?Lines (\d+) to .*?)?\s*(`{3,})\w*\n([\s\S]*?)\n?\2\s*$/;

/** Reads a call of one of the tools of Copilot in VS Code. `isAssumed` says that an edit with no result counts. */
export function readEditorTool(run: AgentRun, call: Call, isAssumed = false): void {
  const input = asObject(call.input);
  const path = asString(input.filePath);
  if (call.name === "read_file" && path) {
    const [, first = asInteger(input.startLine ?? input.offset) ?? 1, , text] = FENCED.exec(call.result ?? "") ?? [];
    const isShown = text !== undefined && !/Lines? [\d-]+ omitted|…/.test(text);
    const window = { start: Number(first), lines: text?.split("\n") ?? [] };
    run.note(call, { operations: isShown ? [{ kind: "sight", path, window }] : [] });
    return;
  }
  if (call.name === "insert_edit_into_file" || call.name === "edit_notebook_file") {
    const reason = `another model merged the draft of ${call.name}, and the log does not hold what was saved`;
    run.note(call, { operations: call.isError ? [] : [{ kind: "opaque", path: path ?? null, reason }] });
  }
  const equivalents = equivalentsOf(call);
  if (equivalents) run.readAs(call, equivalents, isAssumed);
}

function equivalentsOf({ name, input }: Call): Equivalent[] | undefined {
  if (name === "multi_replace_string_in_file")
    return asObjects(asObject(input).replacements).map((one) => ["edit", one]);
  return /^(create_file|replace_string_in_file|apply_patch)$/.test(name) ? [[name, input]] : undefined;
}
