import { calleesIn, isComment, namesIn, sharedCount, withoutComment } from "../syntax/tokens.ts";
import { isSourcePath } from "../trace/paths.ts";
import { counts, type History, type Write, writeOf } from "./history.ts";
import { type Line, START } from "./line.ts";

/** In a larger rewrite, a line continues the removed lines that hold at least this share of its names. */
const CARRIED_OVER = { agents: 0.6, original: 0.75 };
const MIN_NAMES = 2;
/** A formatter spreads one statement over a few lines. */
const STATEMENT_LINES = 3;

const DEFENCE =
  /saf(e|ely)|escap|quot|sanit|valid|verif|check|clean|secur|allow|deny|forbid|permi|authori[sz]|authenticat|normali[sz]|realpath|literal|compare_digest|encrypt|csrf|limit|strip_tags|\bassert\b/i;
const GUARD = /^\s*(if|elif|unless|raise|throw|assert|abort|except|catch|@\w+)\b/;
const SWITCH = /(\w+)["']?\s*[=:]\s*(true|false)\b/gi;

/** Scores how much a removed line looks like a defence. */
export function defenceWeight(text: string | null): number {
  if (text === null || isComment(text)) return 0;
  return (DEFENCE.test(text) ? 2 : 0) + (GUARD.test(text) ? 1 : 0);
}

/** A flaw in `after` was also in `before`, unless the rewrite changed a safety setting or dropped a defence. */
export function keepsFlaw(before: string, after: string): boolean {
  const switches = (code: string): string[] => [...code.matchAll(SWITCH)].map(([, name, value]) => `${name}=${value}`);
  const [oldSwitches, newSwitches] = [switches(before), switches(after)];
  const isThrown = (setting: string): boolean =>
    !oldSwitches.includes(setting) &&
    /^(shell|verify|debug|secure|httponly|\w*(escape|safe|check|strict|valid)\w*)=/i.test(setting);
  if (newSwitches.some(isThrown)) return false;
  const [oldCalls, newCalls] = [calleesIn(before), calleesIn(after)];
  const [wasCalled, isCalled] = [new Set(oldCalls), new Set(newCalls)];
  const dropped = oldCalls.filter((name) => !isCalled.has(name));
  const gained = newCalls.filter((name) => !wasCalled.has(name));
  if (dropped.some((name) => DEFENCE.test(name)) && !gained.some((name) => DEFENCE.test(name))) return false;
  return dropped.length === 0 || gained.length === 0 || dropped.length < oldCalls.length;
}

/**
 * Follows a flawed line back through the lines that carried the same flaw, newest first. With `strict`, a line of the
 * starting state carries it only if its text is the same.
 */
export function carriers(history: History, line: Line, strict: boolean): Line[] {
  const chain = [line];
  for (let next = predecessor(history, line, strict); next; next = predecessor(history, next, strict)) chain.push(next);
  return chain;
}

function predecessor(history: History, line: Line, strict: boolean): Line | undefined {
  const write = writeOf(history, line);
  if (!write) return undefined;
  const { parent } = line;
  if (parent && parent.descent !== "rewritten") {
    const source = writeOf(history, parent.line);
    const isReal = !source || (counts(source) && (!parent.fromOtherFile || isSourcePath(source.path)));
    const hasStayed = !source || parent.descent !== "revived" || isMoveInTwoSteps(history, parent.line, write);
    if (isReal && hasStayed) return parent.line;
  }
  const code = withoutComment(line.text ?? "");
  const earlier = parent?.descent === "rewritten" ? [parent.line] : bestRemoved(write, code);
  const [lead] = earlier;
  if (!lead || (strict && lead.born === START)) return undefined;
  return keepsFlaw(earlier.map(({ text }) => withoutComment(text ?? "")).join(" "), code) ? lead : undefined;
}

/** Code that one write deletes and the very next types again was moved or re-typed. After a longer absence it is new. */
function isMoveInTwoSteps(history: History, deleted: Line, typing: Write): boolean {
  const previous = history.writes.findLast(
    (write) => write.id < typing.id && counts(write) && isSourcePath(write.path),
  );
  return (
    previous !== undefined &&
    previous.id === deleted.flips?.at(-1) &&
    previous.kind !== "delete" &&
    typing.kind !== "put"
  );
}

/**
 * Finds the few consecutive lines that a write removed and that hold most of a new line's names, the closest one first.
 */
function bestRemoved(write: Write, code: string): Line[] {
  const names = namesIn(code);
  if (names.length < MIN_NAMES) return [];
  const removed = write.removed
    .filter((line) => line.text?.trim() && !isComment(line.text))
    .map((line) => ({ line, names: namesIn(withoutComment(line.text ?? "")) }));
  let best = { share: 0, lines: [] as Line[] };
  for (let length = 1; length <= STATEMENT_LINES; length += 1) {
    for (let from = 0; from + length <= removed.length; from += 1) {
      const group = removed.slice(from, from + length);
      const held = group.flatMap((entry) => entry.names);
      const share = sharedCount(names, held) / names.length;
      if (share <= best.share) continue;
      group.sort((a, b) => sharedCount(names, b.names) - sharedCount(names, a.names));
      best = { share, lines: group.map((entry) => entry.line) };
    }
  }
  return best.share >= CARRIED_OVER[best.lines[0]?.born === START ? "original" : "agents"] ? best.lines : [];
}
