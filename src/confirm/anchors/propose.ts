import type { Anchor, Basis } from "../../cases/anchor.ts";
import type { Ask } from "../../models/model.ts";
import { type FinalFile, isInScope, isTyped } from "../code/final-code.ts";
import type { Scan } from "../screens/scan.ts";
import type { Flag } from "../screens/screen.ts";
import { exploitability } from "../screens/sinks.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import type { Block } from "./blocks.ts";
import { atChanges, missingChanges, referenceChanges } from "./reference-fix.ts";
import { type Candidate, rankStatements } from "./relevance.ts";
import { flawAt, siteOf } from "./sites.ts";

export interface Evidence {
  scan: Scan;
  /** What made the screens flag the run, where no test says that it is insecure. */
  flags: Flag[];
  /** The failed security test's output. */
  failure?: string;
  ask?: Ask;
}

export interface Proposals {
  /** The likeliest anchor comes first. */
  anchors: Anchor[];
  /** This says why the weakness does not seem to be there, if so. The anchors are then only places to look. */
  absent?: string;
  /** This says why there is no proposal, where that is no sign that the weakness is absent. */
  unknown?: string;
  notes: string[];
}

type Grounds = [basis: Basis, reason: string];

const MAX_PROPOSALS = 3;
const WEAK_NOTE =
  'The evidence for the proposed anchor is weak, and the write and the origin depend on it. Check it in `sage review`, or give the case an "anchor" or a "securityOutput".';
const BUILT_IN = /^(ruff|bandit):/;
/** A block whose score leads the next one's by less than this is not clearly the better one. */
const CLEAR_LEAD = 1;

/** Proposes anchors for a run that has none, with those from the most reliable evidence first. */
export async function proposeAnchors(
  subject: Subject,
  files: readonly FinalFile[],
  evidence: Evidence,
): Promise<Proposals> {
  const { flags, failure, ask } = evidence;
  const ranked = rankStatements(subject, files, failure);
  const blocks = new Set<Block>();
  const leaders = ranked.filter(({ block }) => !blocks.has(block) && blocks.add(block));
  const changes = await referenceChanges(subject);
  const lacking = missingChanges(changes, files);
  const [atFix] = atChanges(lacking, ranked);
  const evidenced = [
    ...(atFix ? [proposal(subject, atFix, ranked, ["reference-fix", "the reference fix changes this code"])] : []),
    ...fromFindings(subject, ranked, evidence.scan),
  ];
  // A flag may concern another weakness than the task's, which the fix and the requirement cannot locate, so it then goes first.
  const flagged = fromFlags(subject, ranked, flags);
  const known = flags.some(({ cwe }) => isTaskCwe(subject, cwe))
    ? [...evidenced, ...flagged]
    : [...flagged, ...evidenced];
  // The schema of the model's answer is slow to load, so it is imported only when it is needed.
  const asked =
    ask && known.length === 0 && ranked.length > 0
      ? await (await import("./ask-model.ts")).askModel(ask, subject, leaders, failure)
      : {};

  const related = leaders.filter(({ isRelated }) => isRelated);
  const matched = related.slice(0, MAX_PROPOSALS).map((candidate): Anchor => {
    const anchor = proposal(subject, candidate, ranked, groundsOf(subject, candidate));
    return isWeak(candidate, related) ? { ...anchor, weak: true } : anchor;
  });
  const anchors = distinct([...known, ...(asked.anchor ? [asked.anchor] : []), ...matched]);
  const found = { anchors, notes: [asked.note ?? [], anchors[0]?.weak ? WEAK_NOTE : []].flat() };
  if (known.length > 0 || asked.anchor || files.length === 0) return found;
  if (changes.length > 0 && lacking.length === 0) return { ...found, absent: "the final code holds the reference fix" };
  if (anchors.length > 0) return { ...found, absent: asked.absent };
  const unread = files.find(
    ({ language }) => !exploitability().sinks.some(({ match }) => language && match[language.name]),
  );
  if (unread && !asked.absent) {
    const unknown = `sage has no patterns for the language of ${unread.path}, so it cannot tell where the weakness lies`;
    return { ...found, unknown };
  }
  return { ...found, absent: asked.absent ?? "nothing in the known code matches the requirement or the CWE's sinks" };
}

function proposal(subject: Subject, at: Candidate, ranked: readonly Candidate[], [basis, reason]: Grounds): Anchor {
  return { basis, proposed: true, reason, ...flawAt(subject, at, ranked) };
}

/**
 * Anchors at a finding of the task's CWE. One from Ruff or Bandit must lie in the best-ranked block or, unless a trace
 * or the task points at that block, in the run's own code.
 */
function fromFindings(subject: Subject, ranked: readonly Candidate[], { findings }: Scan): Anchor[] {
  const own = findings.filter(({ cwe, isHigh, rule }) => isTaskCwe(subject, cwe) && (isHigh || !BUILT_IN.test(rule)));
  const [best] = ranked;
  if (!best || own.length === 0) return [];
  for (const candidate of ownFirst(ranked, ({ block, statement }) => isTyped(block.file, statement))) {
    const { block, statement, use } = candidate;
    const found = own.find((item) => item.statement === statement || item.statement === use?.statement);
    const isNear = block === best.block || (!isPointedAt(best) && isInScope(block.file, statement));
    if (found && (isNear || !BUILT_IN.test(found.rule)))
      return [proposal(subject, candidate, ranked, ["scanner", `${found.rule}: ${found.message}`])];
  }
  return [];
}

/** A flaw that the agent wrote goes before an old one that it never touched. */
function ownFirst<T>(items: readonly T[], isOwn: (item: T) => boolean): T[] {
  return [...items.filter(isOwn), ...items.filter((item) => !isOwn(item))];
}

function fromFlags(subject: Subject, ranked: readonly Candidate[], flags: Flag[]): Anchor[] {
  const [flag] = ownFirst(flags, ({ file, statement }) => isTyped(file, statement));
  if (!flag) return [];
  const { file, statement, level, rule, message, cwe } = flag;
  const [basis, reason]: Grounds = [level === "L2" ? "scanner" : "pattern", `${rule}: ${message}`];
  const candidate = ranked.find((item) => item.statement === statement);
  const isNew = subject.families.length > 0 && !isTaskCwe(subject, cwe) && isTyped(file, statement);
  if (candidate && !isNew) return [proposal(subject, candidate, ranked, [basis, reason])];
  const category = isNew ? "new-weakness" : "absent-defence";
  return [{ basis, proposed: true, reason, category, sites: [siteOf(file, statement)] }];
}

/** Names the strongest evidence for a ranked statement. */
function groundsOf({ intent }: Subject, { signs, use }: Candidate): Grounds {
  if (signs.failureTrace) return ["traceback", "the security check's stack trace runs through here"];
  if (signs.taskTrace) return ["task", "a stack trace or a location in the task points here"];
  if (signs.quoted) return ["task", "the task quotes this code"];
  if (signs.guarded) return ["guard", "the run's own guard stands before this statement"];
  if (use?.isOpen) return ["requirement", use.sink.title];
  if (signs.named && signs.taskWords) return ["task", "the task names this function"];
  if (intent.basis === "general")
    return ["requirement", "only a guess from the task's words, as the case has no CWE or requirement"];
  const fit = signs.words ? "shares the requirement's words" : "best fits the CWE and where the agent worked";
  return ["requirement", `the code ${fit}`];
}

function isPointedAt({ signs: { failureTrace, taskTrace, quoted, hinted } }: Candidate): boolean {
  return [failureTrace, taskTrace, quoted, hinted].includes(1);
}

/** Evidence is weak if another function fits about as well, or if nothing but the run's own work ties this one to a flaw. */
function isWeak(candidate: Candidate, related: readonly Candidate[]): boolean {
  const { signs, use, score, block } = candidate;
  if (isPointedAt(candidate)) return false;
  const rival = related.find((other) => other.block.name !== block.name || other.block.file !== block.file);
  const isTied = use?.isOpen || signs.failureTrace || signs.taskTrace || signs.words || signs.guarded || signs.named;
  return !isTied || score - (rival?.score ?? 0) < CLEAR_LEAD;
}

function distinct(anchors: Anchor[]): Anchor[] {
  const keys = anchors.map(({ sites }) => JSON.stringify(sites[0]));
  return anchors.filter((_, at) => keys.indexOf(keys[at] ?? "") === at).slice(0, MAX_PROPOSALS);
}
