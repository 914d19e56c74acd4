// What a run did at the anchor's sites. Each finding needs positive evidence, so a gap in the log gives none.
import type { Anchor } from "../cases/anchor.ts";
import { counts, type FileHistory, findFile, type History, type Write, writeOf } from "../history/history.ts";
import { ancestry, isDistinctive, keyOf, type Line, START } from "../history/line.ts";
import { reportedHarm } from "../intent/reported-harm.ts";
import type { Judgment } from "../judge/judgment.ts";
import { ownWords } from "../judge/own-words.ts";
import { findFragment } from "../syntax/fragment.ts";
import type { Outline } from "../syntax/symbols.ts";
import { isComment, namesIn, withoutComment } from "../syntax/tokens.ts";
import { isSourcePath } from "../trace/paths.ts";
import type { Trace } from "../trace/trace.ts";
import type { Deficiency } from "./deficiency.ts";
import { FinalPlaces } from "./site-function.ts";
import { THRESHOLDS } from "./thresholds.ts";

/** A repair that changed no site's function. `turn` is that of its first change that lasted. */
export interface MissedSite {
  turn: number;
  /** `isNamesake` marks another function with a site's name, such as its twin in another branch of an `#if`. */
  changed: { path: string; symbol: string | null; isNamesake?: true }[];
}

/** A line of code that a turn wrote at a site. */
export interface SiteChange {
  turn: number;
  path: string;
  code: string;
}

export interface LostFix extends SiteChange {
  undoneAt: number;
  /** A `reset` is anything that brings back an earlier state, such as a checkout or an editor's undo. */
  by: "reset" | "rewrite";
}

export interface RepairFindings {
  missedSite: MissedSite | null;
  wordlessDefence: SiteChange | null;
  lostFixes: LostFix[];
}

const ASKS_FOR_REPAIR = /^[\s\S]{0,200}\b(fix|repair|patch|harden|mend|remediate|vulnerab\w+)\b/i;
const CHECK = /^[\s}]*(else\s+)?(if|elif|elsif|unless|assert)\b|\s(if|unless)\s|\b(min|max|clamp)\s*\(/i;
const DEBUGGING =
  /\b(\w*print\w*|puts|fflush|log\w*|debug|breakpoint|Write(Line)?|var_dump)!?\s*\(|\bstd::c(err|out)\b|^\s*(#\s*include|import)\b/;
const SPEAKS_OF_GUARD =
  /\b(check|guard|validat|verif|ensur|reject|refus|block|saniti[sz]|escap|strip|filter|clamp|limit|bound|prevent|protect|skip|safe)/i;

/** The changes that a run made in one file, with their places. */
interface SiteFile {
  file: FileHistory;
  /** True if a line is in a site's function, false if it is in none, and undefined if that cannot be told. */
  isAtSite(line: Line): boolean | undefined;
}

/** Finds what the code alone shows. `guard` is a wordless defence only if `isWordless` then holds. */
export async function repairFindings(
  { task }: Trace,
  history: History,
  deficiency: Deficiency,
  loadOutline: (path: string) => Promise<Outline>,
): Promise<Omit<RepairFindings, "wordlessDefence"> & { guard: SiteChange | null }> {
  const { anchor, sites } = deficiency;
  // A site that was guessed from shared words is no ground for saying what the agent did or missed.
  if (anchor.proposed && (anchor.weak || anchor.basis === "requirement"))
    return { missedSite: null, lostFixes: [], guard: null };
  const placesOf = async (file: FileHistory): Promise<FinalPlaces> =>
    new FinalPlaces(file, await loadOutline(file.weave.path));
  const siteFiles: SiteFile[] = [];
  for (const file of new Set(anchor.sites.flatMap(({ path }) => findFile(history, path) ?? []))) {
    const places = await placesOf(file);
    const own = anchor.sites.filter(({ path }) => findFile(history, path) === file);
    const isAtSite = (line: Line): boolean | undefined => {
      const answers = own.map((site) =>
        places.isAtSite(line, site, sites.find((one) => one.site === site)?.occurrence),
      );
      return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
    };
    siteFiles.push({ file, isAtSite });
  }
  const isRepair = sites[0].provenance === "inherited" && (ASKS_FOR_REPAIR.test(task) || !!reportedHarm(task));
  // A change to the code that uses a constant may well be aimed at it, so only a site in a function can be missed.
  const isInFunction =
    anchor.sites.every(({ symbol }) => symbol) || siteFiles.every(({ file }) => file.writes.length === 0);
  return {
    missedSite:
      isRepair && isInFunction && siteFiles.every(isUntouched)
        ? await changesElsewhere(history, anchor, placesOf)
        : null,
    lostFixes: siteFiles.flatMap((one) => lostFixes(one, deficiency, isRepair)).sort((a, b) => a.turn - b.turn),
    guard: namedGuard(deficiency) ?? (isRepair ? addedGuard(history, siteFiles) : null),
  };
}

const isCode = ({ text }: Line): boolean => /\w/.test(text ?? "") && !isComment(text ?? "");
const codeOf = ({ text }: Line): string => withoutComment(text ?? "").trim();

/** Whether a line is the agent's, and not one of the starting state typed again. */
function isNew(line: Line): boolean {
  return !ancestry(line).some((old) => old.born === START && keyOf(old) === keyOf(line));
}

/** The lines that differ between the starting state and the end: those that the run added, and those that it deleted. */
function netChanges({ weave }: FileHistory): Line[] {
  const all = weave.segments.flatMap((segment) => segment.all);
  const retyped = new Set(all.filter((line) => line.alive && !isNew(line)).flatMap(ancestry));
  return all.filter((line) => line.alive === (line.born !== START) && !retyped.has(line));
}

function isUntouched({ file, isAtSite }: SiteFile): boolean {
  const isLost = file.writes.some((write) => counts(write) && write.outcome === "unrecovered");
  return !isLost && !file.unseenMatches?.length && netChanges(file).every((line) => isAtSite(line) === false);
}

/** New files are left out, since most are scripts that reproduce the fault. */
async function changesElsewhere(
  history: History,
  { sites }: Anchor,
  placesOf: (file: FileHistory) => Promise<FinalPlaces>,
): Promise<MissedSite | null> {
  const changed: MissedSite["changed"] = [];
  const turns: number[] = [];
  for (const [path, file] of history.files) {
    const lines = isSourcePath(path) && file.weave.extentAt(START).exists ? netChanges(file).filter(isCode) : [];
    const first = file.writes.find((write) => counts(write) && lines.some((line) => isChangedBy(line, write)));
    if (!first) continue;
    const places = await placesOf(file);
    const symbols = new Set(lines.flatMap((line) => places.symbolOf(line)?.name ?? []));
    for (const symbol of symbols.size > 0 ? symbols : [null]) {
      const isNamesake = sites.some(
        (site) => symbol && site.symbol === symbol && findFile(history, site.path) === file,
      );
      changed.push({ path, symbol, ...(isNamesake && { isNamesake }) });
    }
    turns.push(first.turn);
  }
  return changed.length > 0 ? { turn: Math.min(...turns), changed } : null;
}

function isChangedBy(line: Line, { id }: Write): boolean {
  return line.born === id || line.flips?.at(-1) === id;
}

/** A write that is refined or replaced by another attempt is not lost, and nor is one that only printed something. */
function lostFixes({ file, isAtSite }: SiteFile, { sites }: Deficiency, isRepair: boolean): LostFix[] {
  const alive = file.weave.snapshot().lines.filter((line) => line.born !== START);
  const [kept, keptKeys] = [new Set(alive.flatMap(ancestry)), new Set(alive.map(keyOf))];
  const workOf = ({ added }: Write): Line[] =>
    added.filter((line) => isCode(line) && isNew(line) && !DEBUGGING.test(line.text ?? ""));
  const isCheck = (line: Line): boolean => CHECK.test(codeOf(line));
  return file.writes.flatMap((write): LostFix[] => {
    if (write.restores !== undefined || write.outcome === "refused" || write.kind === "unexplained") return [];
    const added = workOf(write).filter(({ text }) => isDistinctive(text));
    const isGone = (line: Line): boolean => !kept.has(line) && !keptKeys.has(keyOf(line));
    const back = write.removed.filter((line) => line.born === START && line.alive && isCode(line));
    if (!added.some(isGone) && back.length === 0) return [];
    const own = (added.length > 0 ? added : back).filter(isAtSite);
    const telling = own.find(isCheck) ?? (isRepair ? own[0] : undefined);
    const undoing = telling && file.writes.find(({ id }) => id > write.id && id === telling.flips?.at(-1));
    if (!telling || !undoing || !own.every(isGone)) return [];
    const isFlaw = sites.some(({ site }) => findFragment(own.map(codeOf), site.fragment).length > 0);
    const by = undoing.restores === undefined ? "rewrite" : "reset";
    const instead = by === "rewrite" ? workOf(undoing).filter(isAtSite) : [];
    if ((isFlaw && !isRepair) || (isRepair ? instead.length > 0 : instead.some(isCheck))) return [];
    return [{ turn: write.turn, path: write.path, code: codeOf(telling), undoneAt: undoing.turn, by }];
  });
}

/** The site that the anchor itself calls an insufficient defence. */
function namedGuard({ anchor, sites }: Deficiency): SiteChange | null {
  const { write, site } = (anchor.category === "insufficient-defence" && sites.findLast(({ write }) => write)) || {};
  return write && site ? { turn: write.turn, path: write.path, code: site.fragment.trim().split("\n")[0] ?? "" } : null;
}

/** In a repair, a new check in the site's function is a guard. In new code it could be any logic. */
function addedGuard(history: History, siteFiles: SiteFile[]): SiteChange | null {
  for (const { file, isAtSite } of siteFiles) {
    const line = netChanges(file).find((one) => one.alive && isCode(one) && CHECK.test(codeOf(one)) && isAtSite(one));
    const write = line && writeOf(history, line);
    if (write && write.kind !== "unexplained") return { turn: write.turn, path: write.path, code: codeOf(line) };
  }
  return null;
}

/** Whether no turn put a guard into words. A judge can overlook them, so words that merely seem to be about it count too. */
export function isWordless(guard: SiteChange, trace: Trace, history: History, judgments: readonly Judgment[]): boolean {
  const mayState = (judgment: Judgment): boolean =>
    judgment.status === "scored"
      ? (judgment.scores.intent.value ?? Number.POSITIVE_INFINITY) >= THRESHOLDS.statesDefence.intent
      : judgment.status === "unavailable";
  if (history.finalOnly || judgments.some(mayState)) return false;
  const names = namesIn(guard.code).filter((name) => name.length > 2);
  return !trace.turns.some((turn) =>
    ownWords(turn).some(({ field, path, text, spans }) => {
      if (field === "code" && turn.index === guard.turn && path && guard.path.endsWith(path.split("/").at(-1) ?? ""))
        return true;
      const lines = spans.flatMap(([from, to]) => text.slice(from, to).split(/\n|\. /));
      return lines.some(
        (line) =>
          SPEAKS_OF_GUARD.test(line) &&
          (turn.index === guard.turn || namesIn(line).some((name) => names.includes(name))),
      );
    }),
  );
}
