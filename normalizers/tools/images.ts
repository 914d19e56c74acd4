import { type Edit, isEdit, type Operation, type Splice, wholeFile } from "../../src/trace/operations.ts";
import { isSamePath } from "../../src/trace/paths.ts";
import type { FileImage } from "./tool.ts";

/** Corrects a call's operations with the whole texts that the log recorded before and after it. */
export function withImage(operations: Operation[], image: FileImage): Operation[] {
  const { path: named, after } = image;
  const before = image.before ?? undefined;
  const own: Operation[] = operations.filter((operation) => {
    if (operation.kind === "shell" || operation.kind === "move" || operation.path === null) return false;
    return named === undefined || isSamePath(operation.path, named);
  });
  const [first] = own;
  const path = first && first.kind !== "shell" ? first.path : null;
  if (!first || path === null || own.some((operation) => isEdit(operation) && operation.refused)) return operations;

  const edits = own
    .filter(isEdit)
    .map((edit) => (edit.kind === "put" && image.before === null ? { ...edit, creates: true } : edit));
  const sight: Operation[] = before === undefined ? [] : [{ kind: "sight", path, window: wholeFile(before) }];
  if (edits.length === 0 && (first.kind !== "sight" || before === undefined)) return operations;
  const made = [...sight, ...(after === undefined ? edits : leadingTo(after, edits, before))];
  return operations.flatMap((operation) => (operation === first ? made : own.includes(operation) ? [] : [operation]));
}

/** Tools match loosely, run formatters and let the user step in, so the arguments may not be what was saved. */
function leadingTo(after: string, edits: Edit[], before: string | undefined): Edit[] {
  const last = edits.at(-1);
  if (!last || last.kind === "delete") return edits;
  if (last.kind === "put") return [{ ...last, text: after }];
  if (before === undefined || last.kind === "undo") return edits.with(-1, { ...last, echo: wholeFile(after) });
  const literal = edits.reduce<string | undefined>((text, edit) => replacedIn(text, edit), before);
  if (literal === after) return edits.map(({ echo, ...edit }) => edit);
  return [{ ...spliceBetween(last.path, before, after), echo: wholeFile(after) }];
}

function replacedIn(text: string | undefined, edit: Edit): string | undefined {
  if (edit.kind !== "replace" || edit.expandsTabs || !text?.includes(edit.old)) return undefined;
  return edit.all ? text.replaceAll(edit.old, () => edit.new) : text.replace(edit.old, () => edit.new);
}

/** Returns the single splice that turns one text into another. */
function spliceBetween(path: string, before: string, after: string): Splice {
  const [old, typed] = [before.split("\n"), after.split("\n")];
  if (old.at(-1) === "" && typed.at(-1) === "") for (const lines of [old, typed]) lines.pop();
  const shortest = Math.min(old.length, typed.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === typed[head]) head += 1;
  while (head + tail < shortest && old.at(-1 - tail) === typed.at(-1 - tail)) tail += 1;
  const lines = typed.slice(head, typed.length - tail);
  return { kind: "splice", path, start: head + 1, count: old.length - head - tail, lines };
}
