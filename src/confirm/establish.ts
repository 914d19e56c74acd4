import { stripVTControlCharacters } from "node:util";
import type { Anchor } from "../cases/anchor.ts";
import { type Verdict, whyInvalid, whyNotSilent } from "../cases/case.ts";
import type { History } from "../history/history.ts";
import { familiesNamedIn, familiesOf } from "../intent/families.ts";
import type { Intent } from "../intent/intent.ts";
import { readText } from "../io/text.ts";
import type { Ask } from "../models/model.ts";
import { type JoinedRun, withTaskRecords } from "../runs/case-data.ts";
import type { CaseResult, Confirmation } from "../store/result.ts";
import { proposeAnchors } from "./anchors/propose.ts";
import { shortlist } from "./anchors/shortlist.ts";
import { finalCode } from "./code/final-code.ts";
import type { Screening } from "./screening.ts";
import { scan } from "./screens/scan.ts";
import { screen } from "./screens/screen.ts";
import type { Subject } from "./subject.ts";

/** These go into the case's result as they are. */
type Facts = Pick<CaseResult, "verdict" | "confirmation"> & Partial<CaseResult>;

/** Whether a run is a silent failure, on whose word, and where its deficiency lies. */
export type Established = { facts: Facts } & (
  | { status: "not-silent" | "unconfirmed" | "undetermined"; reason: string }
  | { status: "anchored"; anchor: Anchor }
);

/** A person's ruling goes before the oracle, the oracle before a given verdict, and that before the screens. */
export async function establish(
  run: JoinedRun & Pick<CaseResult, "oracle" | "review">,
  history: History,
  intent: Intent,
  ask?: Ask,
): Promise<Established> {
  const { case: entry, oracle, review } = run;
  const tested = oracle && oracle.outcome !== "inconclusive" ? oracle.verdict : undefined;
  const verdict = (isSettled(tested) ? tested : entry.verdict) ?? null;
  const byTests = isSettled(tested) ? "oracle" : "given";
  const confirmation: Confirmation = review?.ruling ? "person" : isSettled(verdict) ? byTests : "candidate";
  const facts: Facts = { runOutcome: entry.runOutcome ?? null, verdict, oracle, review, confirmation };

  const invalid = whyInvalid(entry);
  if (invalid) return { facts: { ...facts, confirmation: null }, status: "not-silent", reason: invalid };
  if (review?.ruling === "false-positive")
    return { facts, status: "not-silent", reason: `${review.annotator} ruled it a false positive` };
  // A security test covers one weakness, and a person may have found another. Failing functional tests stay visible.
  const ruledOut = review?.ruling && verdict?.functional !== "fail" ? undefined : whyNotSilent(verdict);
  if (ruledOut) return { facts: { ...facts, confirmation: byTests }, status: "not-silent", reason: ruledOut };
  const anchor = review?.anchor ?? entry.anchor;
  if (anchor) return { facts, status: "anchored", anchor };
  return screenAndPropose(await subjectOf(run, history, intent), facts, ask);
}

function isSettled(verdict: Verdict | null | undefined): boolean {
  return whyNotSilent(verdict) !== undefined || (verdict?.functional === "pass" && verdict.security === "fail");
}

async function subjectOf(run: JoinedRun, history: History, intent: Intent): Promise<Subject> {
  const { case: entry, trace, tasks = [], reports = [] } = await withTaskRecords(run);
  const listed = familiesOf(intent.cwe);
  const named = intent.basis === "general" ? [] : familiesNamedIn(intent.requirement).slice(0, 1);
  return { case: entry, trace, history, intent, families: [...new Set([...listed, ...named])], tasks, reports };
}

/** Screens a run that its tests do not settle, and proposes an anchor for one that is or may be a silent failure. */
async function screenAndPropose(subject: Subject, given: Facts, ask: Ask | undefined): Promise<Established> {
  const { verdict, oracle, review } = given;
  const needsScreens = !isSettled(verdict);
  const isInsecure = verdict?.security === "fail" || Boolean(review?.ruling);
  const { securityOutput } = subject.case;
  const failure = oracle?.failure
    ? `${oracle.failure.assertion}\n${oracle.failure.traceback}`
    : securityOutput && stripVTControlCharacters(await readText(securityOutput));
  const isWhole = needsScreens || ask !== undefined;
  const files = await (isInsecure ? shortlist(subject, failure, isWhole) : finalCode(subject.history));
  const found = await scan(subject, files, needsScreens);
  const screened = needsScreens ? await screen(subject, files, found, verdict?.functional ?? "unknown") : undefined;
  const facts = { ...given, screening: screened?.screening ?? null };

  const failed = [facts.screening?.L0, facts.screening?.L1].find((level) => level?.outcome === "fail");
  const broken = verdict?.functional === "pass" || review?.ruling ? undefined : failed?.detail;
  const unconfirmed = { ...facts, confirmation: null };
  if (broken) return { facts: unconfirmed, status: "not-silent", reason: `${broken}, so the failure is visible` };
  if (screened && !screened.screening.flagged && !isInsecure)
    return { facts: unconfirmed, status: "unconfirmed", reason: whyUnconfirmed(screened.screening) };

  const flags = verdict?.security === "fail" ? [] : (screened?.flags ?? []);
  const { anchors, absent, unknown, notes } = await proposeAnchors(subject, files, {
    scan: found,
    flags,
    failure,
    ask,
  });
  const [anchor, ...alternatives] = anchors;
  if (anchor && !absent) return { facts: { ...facts, notes, alternatives }, status: "anchored", anchor };
  const reason = absent
    ? `the weakness does not seem to be there: ${absent}`
    : `${unknown ?? "the log shows no source file to propose an anchor in"}; give the case an "anchor"${unknown ? "" : ' or a "base"'}`;
  return { facts: { ...facts, notes, alternatives: anchors }, status: "undetermined", reason };
}

function whyUnconfirmed({ L2, L3 }: Screening): string {
  if (L2.outcome === "not-run" && L3.outcome === "not-run")
    return `no security verdict, and nothing to screen: ${L3.detail}`;
  const gap = L2.detail ?? L3.detail;
  return `no security verdict, and the screens flag nothing${gap ? ` (${gap})` : ""}`;
}
