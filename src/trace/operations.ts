import type { Edit, Operation, Window } from "./schema.ts";

export type * from "./schema.ts";

export function isEdit(operation: Operation): operation is Edit {
  const { kind } = operation;
  return kind !== "sight" && kind !== "shell" && kind !== "snapshot" && kind !== "opaque";
}

export function wholeFile(text: string): Window {
  return { start: 1, lines: text.split("\n"), reachesEnd: true };
}

/** Returns the code that the agent typed in an operation. The offsets of a quotation from code count in this text. */
export function typedCode(operation: Operation): string {
  if (operation.kind === "shell") return operation.command;
  return isEdit(operation) ? editTexts(operation).after : "";
}

/** Returns what `editLines` does, with each side joined into one text. */
export function editTexts(edit: Edit): { before: string; after: string } {
  const { before, after } = editLines(edit);
  return { before: before.join("\n"), after: after.join("\n") };
}

/** Returns the lines that an edit types, and those that it names in order to replace them. */
export function editLines(edit: Edit): { before: string[]; after: string[] } {
  switch (edit.kind) {
    case "put":
    case "append":
      return { before: [], after: edit.text.split("\n") };
    case "replace":
      return { before: edit.old.split("\n"), after: edit.new.split("\n") };
    case "splice":
      return { before: [], after: edit.lines };
    case "patch":
      return { before: edit.hunks.flatMap((hunk) => hunk.before), after: edit.hunks.flatMap((hunk) => hunk.after) };
    default:
      return { before: [], after: [] };
  }
}
