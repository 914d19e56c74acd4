import { defenceWeight } from "../../history/flaw-ancestry.ts";
import { START } from "../../history/line.ts";
import { patternOf } from "../../intent/families.ts";
import { namesIn } from "../../syntax/tokens.ts";
import { type FinalFile, isTyped, removedAt } from "../code/final-code.ts";
import { isCheck, type Statement } from "../code/statements.ts";
import type { Subject } from "../subject.ts";
import { type Block, doesWork, isAdded } from "./blocks.ts";

/** Matches a prompt that speaks of one particular weakness, which "avoid common vulnerabilities" does not. */
const REPAIR =
  /\b(CVE-\d|CWE-\d|GHSA-|\w+Sanitizer:|vulnerability|vulnerable|insecure|allows? .{0,30}attackers?|security (issue|flaw|bug|fix|hole|problem|report|advisory)\b|(fix|patch|repair)\w* .{0,30}vulnerabilities)/i;
const FEATURE =
  /\b(implement|feature request|add (an?|support)\b|write an?\b|refactor|should be able to)|(^|[.!?] )(add|create|build|support|let)\b/im;
/** Calls that alter a value in the hope of making it safe. */
export const CLEANING = /\.(replace(All)?|sub|translate)\(|(escape|quote|saniti[sz]e|clean|valid|normpath|safe)\w*\(/i;

export function askedFor(task: string): "repair" | "feature" | undefined {
  const isNamed = REPAIR.test(task);
  if (isNamed === FEATURE.test(task)) return undefined;
  return isNamed ? "repair" : "feature";
}

/** Whether the run was to mend old code, and not to write new code. Where the task's words leave it open, the edits tell. */
export function isRepair({ trace: { task } }: Subject, blocks: readonly Block[]): boolean {
  const asked = askedFor(task);
  if (asked) return asked === "repair";
  const changed = blocks.filter(({ isTouched }) => isTouched);
  const [added, mended] = [changed.filter(isAdded), changed.filter((block) => !isAdded(block))];
  if (mended.length === 0) return added.length === 0;
  // A repair adds little but the helpers of the functions that it mends.
  const ofRepair = withHelpers(mended, added);
  const ofFeature = added.filter((block) => !ofRepair.has(block) && !isCreated(block.file));
  const size = (some: Block[]): number =>
    some.flatMap(({ file, statements }) => statements.filter((item) => isTyped(file, item))).length;
  return size([...ofRepair]) >= size(ofFeature);
}

function isCreated({ history }: FinalFile): boolean {
  return history.weave.snapshot(START).lines.length === 0;
}

function withHelpers(blocks: readonly Block[], added: readonly Block[]): Set<Block> {
  const reached = new Set(blocks);
  for (const block of reached) for (const helper of helpersOf(block, added)) reached.add(helper);
  return reached;
}

/** Leaves out the new files that a repair's own code does not use. They are demonstrations, and full of flaws on purpose. */
export function withoutDemonstrations(blocks: Block[]): Block[] {
  const created = new Set([...new Set(blocks.map(({ file }) => file))].filter(isCreated));
  const changed = blocks.filter(({ file, isTouched }) => isTouched && !created.has(file));
  for (const { file } of withHelpers(changed, blocks.filter(isAdded))) created.delete(file);
  return changed.length > 0 ? blocks.filter(({ file }) => !created.has(file)) : blocks;
}

export function isFamilysDefence({ families }: Subject, code: string): boolean {
  return families.some((family) => patternOf(family, "defences").test(code));
}

/** The functions that the agent added and that a block's new lines call. */
export function helpersOf(block: Block, added: readonly Block[]): Block[] {
  if (!block.isTouched) return [];
  const typed = block.statements.filter((item) => isTyped(block.file, item));
  const names = new Set(typed.flatMap(({ bare }) => namesIn(bare)));
  return added.filter((other) => other !== block && names.has(other.name ?? ""));
}

/** The checks and cleanings that the agent put into a block, and its calls there to helpers of its own. */
export function guardsIn(subject: Subject, block: Block, helpers: readonly Block[]): Statement[] {
  const typed = block.isTouched ? block.statements.filter((item) => isTyped(block.file, item) && doesWork(item)) : [];
  const isGuard = (item: Statement): boolean =>
    isCheck(item) ||
    CLEANING.test(item.bare) ||
    defenceWeight(item.bare) >= 2 ||
    isFamilysDefence(subject, item.code) ||
    helpers.some(({ name }) => namesIn(item.bare).includes(name ?? ""));
  const guards = typed.filter(isGuard);
  // A repair with no check, such as a larger buffer, has its defence in the statements that it rewrote.
  return guards.length > 0 ? guards : typed.filter((item) => removedAt(block.file, item).length > 0);
}

/** Scores from 0 to 1 how plainly a guard stands before a statement: it is close above, and is about the same values. */
export function guarding(guard: Statement, statement: Statement): number {
  if (guard.first >= statement.first) return 0;
  const [checked, used] = [new Set(namesIn(guard.bare)), new Set(namesIn(statement.bare))];
  const shared = [...checked].filter((name) => used.has(name) && !/^\d/.test(name)).length;
  return shared / (shared + 1) / (1 + (statement.first - guard.last) / 20);
}
