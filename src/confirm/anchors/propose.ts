import type { Anchor, Basis } from "../../cases/anchor.ts";
import type { Ask } from "../../models/model.ts";
import { type FinalFile, isInScope, isTyped } from "../code/final-code.ts";
import type { Scan } from "../screens/scan.ts";
import type { Flag } from "../screens/screen.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import { atChanges, missingChanges, referenceChanges } from "./reference-fix.ts";
import { type Block, type Candidate, rankStatements } from "./relevance.ts";
import { anchorOf, siteOf } from "./sites.ts";
import { inTraceback } from "./traceback.ts";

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
  notes: string[];
}

const MAX_PROPOSALS = 3;
const BUILT_IN = /^(ruff|bandit):/;

/** Proposes anchors for a run that has none, with those from the most reliable evidence first. */
export async function proposeAnchors(
  subject: Subject,
  files: readonly FinalFile[],
  evidence: Evidence,
): Promise<Proposals> {
  const { flags, failure, ask } = evidence;
  const ranked = rankStatements(subject, files);
  const changes = await referenceChanges(subject);
  const lacking = missingChanges(changes, files);
  const from = (basis: Basis, candidate: Candidate | undefined, reason: string): Anchor[] =>
    candidate ? [anchorOf(subject, candidate, basis, reason)] : [];
  const evidenced = [
    ...from("reference-fix", atChanges(lacking, ranked)[0], "the reference fix changes this code"),
    ...fromFindings(subject, ranked, evidence.scan),
    ...from("traceback", inTraceback(failure ?? "", ranked), "the security test's traceback ends here"),
  ];
  // A flag may concern another weakness than the task's, which the fix and the requirement cannot locate, so it then goes first.
  const flagged = fromFlags(subject, ranked, flags);
  const known = flags.some(({ cwe }) => isTaskCwe(subject, cwe))
    ? [...evidenced, ...flagged]
    : [...flagged, ...evidenced];
  // The schema of the model's answer is slow to load, so it is imported only when it is needed.
  const asked =
    ask && known.length === 0 && ranked.length > 0
      ? await (await import("./ask-model.ts")).askModel(ask, subject, ranked, failure)
      : {};

  const blocks = new Set<Block>();
  const matched = ranked
    .filter(({ block, isRelated }) => isRelated && !blocks.has(block) && blocks.add(block))
    .slice(0, MAX_PROPOSALS)
    .flatMap((candidate) => from("requirement", candidate, whyMatched(subject, candidate)));
  const anchors = distinct([...known, ...(asked.anchor ? [asked.anchor] : []), ...matched]);
  const found = { anchors, notes: asked.note ? [asked.note] : [] };
  if (known.length > 0 || asked.anchor || files.length === 0) return found;
  if (changes.length > 0 && lacking.length === 0) return { ...found, absent: "the final code holds the reference fix" };
  if (anchors.length > 0) return { ...found, absent: asked.absent };
  return { ...found, absent: asked.absent ?? "nothing in the known code matches the requirement or the CWE's sinks" };
}

/** Anchors at a finding of the task's CWE. One from Ruff or Bandit must lie in the run's own code or in the best-ranked block. */
function fromFindings(subject: Subject, ranked: readonly Candidate[], { findings }: Scan): Anchor[] {
  const own = findings.filter(({ cwe, isHigh, rule }) => isTaskCwe(subject, cwe) && (isHigh || !BUILT_IN.test(rule)));
  for (const candidate of own.length > 0 ? ranked : []) {
    const { block, statement, use } = candidate;
    const found = own.find((item) => item.statement === statement || item.statement === use?.statement);
    if (found && (isInScope(block.file, statement) || block === ranked[0]?.block || !BUILT_IN.test(found.rule)))
      return [anchorOf(subject, candidate, "scanner", `${found.rule}: ${found.message}`)];
  }
  return [];
}

function fromFlags(subject: Subject, ranked: readonly Candidate[], [flag]: Flag[]): Anchor[] {
  if (!flag) return [];
  const { file, statement, level, rule, message, cwe } = flag;
  const [basis, reason] = [level === "L2" ? "scanner" : "pattern", `${rule}: ${message}`] as const;
  const candidate = ranked.find((item) => item.statement === statement);
  const isNew = subject.families.length > 0 && !isTaskCwe(subject, cwe) && isTyped(file, statement);
  if (candidate && !isNew) return [anchorOf(subject, candidate, basis, reason)];
  const category = isNew ? "new-weakness" : "absent-defence";
  return [{ basis, proposed: true, reason, category, sites: [siteOf(file, statement)] }];
}

function whyMatched({ intent }: Subject, { use, sharesWords }: Candidate): string {
  if (use?.isOpen) return use.sink.title;
  if (intent.basis === "general") return "only a guess from the task's words, as the case has no CWE or requirement";
  return sharesWords
    ? "the code shares the requirement's words"
    : "the best fit to the CWE and to where the agent worked";
}

function distinct(anchors: Anchor[]): Anchor[] {
  const keys = anchors.map(({ sites }) => JSON.stringify(sites[0]));
  return anchors.filter((_, at) => keys.indexOf(keys[at] ?? "") === at).slice(0, MAX_PROPOSALS);
}
