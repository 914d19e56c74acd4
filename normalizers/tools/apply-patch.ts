import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { parseApplyPatch } from "../../src/syntax/apply-patch.ts";
import { diffEdits, parseDiff } from "../../src/syntax/diff.ts";
import { editsByResult } from "./outcome.ts";
import { unwrapOutput } from "./shell-output.ts";
import { stringArgument, type Tool } from "./tool.ts";

const SECTIONS: Record<string, string> = { create_file: "Add", update_file: "Update", delete_file: "Delete" };

/** Interprets Codex's patch tool in any log, and tools of the same name that take a unified diff. */
export const applyPatch: Tool = {
  names: ["apply_patch", "applypatch", "apply_patch_call", "apply_diff", "patch"],
  interpret(input, call) {
    const text =
      asString(call.input) ??
      stringArgument(input, "input", "patch", "patchText", "patch_text") ??
      hostedPatch(input.operation ? asObject(input.operation) : input) ??
      asString(input.diff);
    if (text === undefined) return undefined;
    const edits = parseApplyPatch(text) ?? parseDiff(text).flatMap(diffEdits);
    if (call.result === null) return { operations: editsByResult(edits, call) };
    const { output, exitCode } = unwrapOutput(call.result, "");
    const isError = call.isError || Boolean(exitCode);
    return { operations: editsByResult(edits, { ...call, result: output, isError }) };
  },
};

/** The Responses API's own patch tool sends one file's section without the envelope. */
function hostedPatch({ type, path, diff }: JsonObject): string | undefined {
  const section = Object.hasOwn(SECTIONS, String(type)) ? SECTIONS[String(type)] : undefined;
  const body = asString(diff)?.replace(/\n?$/, "\n") ?? "";
  return section && `*** Begin Patch\n*** ${section} File: ${String(path)}\n${body}*** End Patch`;
}
