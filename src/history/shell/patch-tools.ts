import { parseApplyPatch } from "../../syntax/apply-patch.ts";
import { diffEdits, type FileDiff, parseDiff } from "../../syntax/diff.ts";
import type { Edit, Hunk } from "../../trace/operations.ts";
import { findLines } from "../edits.ts";
import { isKnown } from "./placeholders.ts";
import {
  FAILED,
  type Host,
  type Invocation,
  type Options,
  type Program,
  readAll,
  readOptions,
  SUCCEEDED,
  UNKNOWN_RESULT,
} from "./program.ts";

function applyAll(host: Host, edits: readonly Edit[], refused: string | undefined): void {
  for (const edit of edits) {
    const to = edit.kind === "move" && { to: host.resolve(edit.to) };
    host.disk.edit({ ...edit, path: host.resolve(edit.path), ...to, refused });
  }
}

export const applyPatch: Program = ({ args, input, host }) => {
  const text = args[0] ?? input();
  const edits = text && isKnown(text) ? parseApplyPatch(text) : null;
  if (!edits) {
    host.notePossibleWrite("apply_patch was given a patch that is not in the log", " ");
    return UNKNOWN_RESULT;
  }
  const refusal = /^.*(apply_patch.*(not found|failed)|Failed to (find|read)|Invalid (patch|Context)).*$/im.exec(
    host.output,
  )?.[0];
  applyAll(host, edits, refusal);
  return refusal ? FAILED : SUCCEEDED;
};

function reversed(diff: FileDiff): FileDiff {
  const sides = { before: "after", after: "before", both: "both" } as const;
  return {
    ...diff,
    status: diff.status === "added" ? "deleted" : diff.status === "deleted" ? "added" : diff.status,
    hunks: diff.hunks.map((hunk) => ({
      ...hunk,
      before: hunk.after,
      after: hunk.before,
      start: hunk.newStart,
      lacksNewline: hunk.lacksNewline && sides[hunk.lacksNewline],
    })),
  };
}

function readDiffs(
  invocation: Invocation,
  files: string[],
  options: Options,
  strip: string | undefined,
): FileDiff[] | undefined {
  const text = readAll(invocation, files);
  if (text === null || !isKnown(text)) {
    const { host, name } = invocation;
    const reason = `${name} applied a patch that is not in the log`;
    host.notePossibleWrite(reason);
    for (const [, file = ""] of host.output.matchAll(/^patching file (\S+)/gm))
      host.disk.markUnrecovered(host.resolve(file), reason);
    return undefined;
  }
  return parseDiff(text).map((diff) => {
    const parts = diff.rawPath.split("/");
    const path =
      diff.status === "renamed" ? diff.path : parts.slice(strip === undefined ? -1 : Number(strip)).join("/");
    return options.has("R", "reverse") ? reversed({ ...diff, path }) : { ...diff, path };
  });
}

/** `git apply` changes every file or none. */
export const gitApply: Program = (invocation) => {
  const { host } = invocation;
  const options = readOptions(invocation.args, ["p"]);
  if (options.has("check", "stat", "numstat", "cached"))
    return { out: null, status: /^error: /m.test(host.output) ? 1 : 0 };
  const refusal =
    /^(error|fatal): (patch failed|corrupt patch|.*does not apply|No valid patches|unrecognized input|patch fragment|can't open patch|.*No such file|.*already exists).*$/m.exec(
      host.output,
    )?.[0];
  const [file] = options.operands;
  if (file && !refusal && host.repository.reapply(host.resolve(file), options.has("R", "reverse")))
    return { out: "", status: 0 };
  const diffs = readDiffs(invocation, options.operands, options, options.get("p") ?? "1");
  if (!diffs) return refusal ? FAILED : UNKNOWN_RESULT;
  applyAll(host, diffs.flatMap(diffEdits), refusal);
  return refusal ? FAILED : { out: "", status: 0 };
};

/** `patch` reports each hunk that failed, moved or needed fuzz, and applies the others. */
export const patch: Program = (invocation) => {
  const { host } = invocation;
  const options = readOptions(invocation.args, ["p", "i", "d", "F", "o", "r", "strip", "input"]);
  if (options.has("dry-run")) return UNKNOWN_RESULT;
  const [target, source = options.get("i", "input")] = options.operands;
  const folder = options.get("d") ?? ".";
  const diffs = readDiffs(invocation, source ? [source] : [], options, options.get("p", "strip"));
  if (!diffs || options.has("o")) return UNKNOWN_RESULT;
  let status = 0;
  for (const diff of diffs) {
    const name = target ?? diff.path;
    const path = name.startsWith("/") ? name : `${folder}/${name}`;
    const report = host.output
      .split(/^patching file /m)
      .findLast((part, at) => at > 0 && part.replace(/^'/, "").startsWith(name));
    const refusal =
      /^.*(malformed patch|Only garbage|can't find file to patch|Reversed \(or previously|patch: (command )?not found|\*\*\*\* ).*$/m.exec(
        report ?? host.output,
      )?.[0];
    const noteOn = (at: number): string => new RegExp(`^Hunk #${at + 1} .*`, "m").exec(report ?? "")?.[0] ?? "";
    const failed = diff.hunks.filter((_, at) => noteOn(at).includes("FAILED"));
    if (refusal || failed.length > 0) {
      status = 1;
      const edits = diffEdits({ ...diff, path, hunks: refusal ? diff.hunks : failed });
      applyAll(host, edits, refusal ?? "some hunks did not apply");
    }
    if (refusal) continue;
    const { weave } = host.disk.workspace.open(host.resolve(path));
    const hunks = diff.hunks.flatMap((hunk, at) => {
      if (failed.includes(hunk)) return [];
      const offset = Number(/offset (-?\d+)/.exec(noteOn(at))?.[1] ?? 0);
      const moved = { ...hunk, start: hunk.start && hunk.start + offset };
      const needsFuzz = weave.isComplete && diff.status === "modified" && !findLines(weave, hunk.before);
      return [{ ...hunk, ...withFuzz(moved, Number(/fuzz (\d)/.exec(noteOn(at))?.[1] ?? (needsFuzz ? 2 : 0))) }];
    });
    if (options.has("b", "backup")) host.disk.copy(host.resolve(path), host.resolve(`${path}.orig`));
    applyAll(host, diffEdits({ ...diff, path, hunks }), undefined);
  }
  return { out: null, status };
};

/** Fuzz ignores that many lines of context at each end. */
function withFuzz(hunk: Hunk, fuzz: number): Hunk {
  let { before, after, start } = hunk;
  for (let step = 0; step < fuzz; step++) {
    if (before.length > 1 && before[0] === after[0])
      [before, after, start] = [before.slice(1), after.slice(1), start && start + 1];
    if (before.length > 1 && before.at(-1) === after.at(-1))
      [before, after] = [before.slice(0, -1), after.slice(0, -1)];
  }
  return { ...hunk, before, after, start };
}
