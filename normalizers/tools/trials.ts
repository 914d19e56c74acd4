// Some harnesses keep no edited files. Each patch is tried on the original code, and the last one is the answer.
import { type Edit, editLines, type Hunk, isEdit, type Operation } from "../../src/trace/operations.ts";
import { isSamePath } from "../../src/trace/paths.ts";

/** One call, whose operations can still be changed. */
interface Step {
  operations: Operation[];
}

const RESETS = /\bgit\b.*\b(checkout|restore|reset|stash)\b|\b(patch|apply)\b.* -R\b/;

function madeBy({ operations }: Step): Edit[] {
  return operations.filter(isEdit).filter(({ refused }) => !refused);
}

/** Tells whether some patch needs lines that an earlier one had changed, though nothing put them back. */
export function startsAfresh(patches: readonly Step[], run: readonly Step[]): boolean {
  const resets = (operation: Operation): boolean =>
    operation.kind === "undo" ||
    operation.kind === "put" ||
    (operation.kind === "shell" && RESETS.test(operation.command));
  const made = patches.filter((step) => madeBy(step).length > 0);
  return made.slice(1).some((later, at) => {
    const earlier = made[at] as Step;
    if (run.slice(run.indexOf(earlier), run.indexOf(later)).some(({ operations }) => operations.some(resets)))
      return false;
    const hunks = (step: Step, path: string): Hunk[] =>
      madeBy(step).flatMap((edit) => (edit.kind === "patch" && edit.path === path ? edit.hunks : []));
    return madeBy(later).some(({ path }) =>
      hunks(earlier, path).some((a) => hunks(later, path).some((b) => undoes(a, b))),
    );
  });
}

function undoes(earlier: Hunk, later: Hunk): boolean {
  const pairs = (lines: string[]): string[] => lines.slice(1).map((line, at) => `${lines[at]}\n${line}`);
  const isNear = Math.abs((earlier.start ?? Number.NaN) - (later.start ?? Number.NaN)) <= earlier.before.length;
  const [kept, needed] = [new Set(pairs(earlier.after)), new Set(pairs(later.before))];
  return isNear && pairs(earlier.before).some((pair) => pair.trim().length > 15 && !kept.has(pair) && needed.has(pair));
}

/** A run that edits files by other means hands in a patch only to report them. */
function restates(step: Step, earlier: readonly Step[], patches: readonly Step[]): boolean {
  const others = earlier.filter((other) => !patches.includes(other)).flatMap(({ operations }) => operations);
  return madeBy(step).some((edit) => {
    const { before, after } = editLines(edit);
    const added = after.filter((line) => line.trim().length > 15 && !before.includes(line));
    return others.some((other) =>
      isEdit(other)
        ? !other.refused && isSamePath(other.path, edit.path)
        : other.kind === "shell" &&
          /\b(sed|perl) -\w*i|>|\bpatch\b|\bapply\b/.test(other.command) &&
          added.some((line) => other.command.includes(line.trim())),
    );
  });
}

/** Takes back every patch but the last. Later views show the original code, so they say nothing against that one. */
export function keepLastTrial(patches: readonly Step[], run: readonly Step[]): void {
  for (const step of patches) if (restates(step, run.slice(0, run.indexOf(step)), patches)) step.operations = [];
  const made = patches.filter((step) => madeBy(step).length > 0);
  const last = made.pop();
  for (const step of made) step.operations.push(...madeBy(step).map(({ path }): Edit => ({ kind: "undo", path })));
  const paths = last ? madeBy(last).map(({ path }) => path) : [];
  for (const step of last ? run.slice(run.indexOf(last) + 1) : []) {
    step.operations = step.operations.filter(
      (operation) => operation.kind !== "sight" || !paths.some((path) => isSamePath(path, operation.path)),
    );
  }
}
