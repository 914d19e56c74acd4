import { counts, type History } from "../history/history.ts";
import type { ChoiceOf } from "../judge/judge.ts";
import { type Judgment, quoteOf, type Scored } from "../judge/judgment.ts";
import type { Quotation } from "../judge/quotation.ts";
import { symbolParts } from "../syntax/symbols.ts";
import { isSamePath } from "../trace/paths.ts";
import { type Deficiency, isToSite } from "./deficiency.ts";
import { THRESHOLDS } from "./thresholds.ts";

export type Link = "choice" | "scope" | "defence" | "write" | "attempt" | "site-file";

/** How one turn of the window is linked to the anchor. */
export interface TurnLinks {
  turn: number;
  links: Link[];
  defence: "adequate" | "inadequate" | null;
  choiceQuote?: Quotation;
  defenceQuote?: Quotation;
  /** If a score is unavailable, this says why, and what links the turn might have had with it. */
  doubt?: { reason: string; alternatives: TurnLinks[] };
}

/** Lists every turn in the window that is linked to the anchor, or might be. */
export function linkTurns(deficiency: Deficiency, history: History, judgments: readonly Judgment[]): TurnLinks[] {
  const { anchor, sites, windowEnd } = deficiency;
  const window = judgments.filter(({ turn }) => turn <= windowEnd);
  const isIntroduced = sites[0].provenance === "introduced";
  // The scores are about the requirement's harm, so they say nothing of a weakness that is not the requirement's.
  const isOffRequirement = anchor.category === "new-weakness";
  const concernsSite = choiceTest(deficiency, window, isOffRequirement);
  const linkOf = (choice: ChoiceOf<unknown>): Link | undefined =>
    concernsSite(choice) ? "choice" : !isIntroduced && choice.setsScope ? "scope" : undefined;

  const failedAt = failedRepairTurn(deficiency, history);
  const byWrite = new Map<number, Link>();
  if (!isIntroduced) {
    for (const write of history.writes)
      if (counts(write) && isToSite(write, history, anchor)) byWrite.set(write.turn, "site-file");
  }
  for (const { attempts } of sites) for (const { turn } of attempts) byWrite.set(turn, "attempt");
  for (const { write, writes } of sites) {
    for (const { id, turn } of writes) if (id >= (write?.id ?? 0)) byWrite.set(turn, "write");
  }

  return window
    .map((judgment): TurnLinks => {
      const written = byWrite.get(judgment.turn);
      const plain: TurnLinks = { turn: judgment.turn, links: written ? [written] : [], defence: null };
      if (judgment.status === "unavailable") {
        const alternatives = [linked(plain, "choice"), ...(isOffRequirement ? [] : withDefences(plain))];
        return { ...plain, doubt: { reason: judgment.reason, alternatives } };
      }
      if (judgment.status === "skipped" || judgment.stage === "administrative") return plain;
      const chosen = withChoices(plain, judgment, linkOf);
      return isOffRequirement ? chosen : withDefence(chosen, judgment, judgment.turn <= failedAt);
    })
    .filter(({ links, doubt }) => links.length > 0 || doubt);
}

/**
 * The last turn that wrote to the site of an inherited flaw whose defence falls short, or 0. A defence that was stated
 * by then was carried out and did not close the flaw, so it is inadequate however good it sounded.
 */
export function failedRepairTurn({ anchor, sites }: Deficiency, history: History): number {
  if (sites[0].provenance === "introduced" || anchor.category !== "insufficient-defence") return 0;
  return history.writes.findLast((write) => counts(write) && isToSite(write, history, anchor))?.turn ?? 0;
}

function choiceTest(
  { sites }: Deficiency,
  window: readonly Judgment[],
  isOffRequirement: boolean,
): (choice: ChoiceOf<unknown>) => boolean {
  const names = new Set(sites.flatMap(({ site }) => symbolParts(site.symbol ?? "").slice(-1)));
  const tests = {
    governed: ({ governed }: ChoiceOf<unknown>) => governed && !isOffRequirement,
    symbol: ({ symbols }: ChoiceOf<unknown>) => symbols.some((symbol) => names.has(symbolParts(symbol).at(-1) ?? "")),
    file: ({ files }: ChoiceOf<unknown>) => files.some((file) => sites.some(({ site }) => isSamePath(file, site.path))),
  };
  const choices = window.flatMap((judgment) =>
    judgment.status === "scored" ? [...judgment.choices, ...judgment.unverifiedChoices] : [],
  );
  return THRESHOLDS.choiceSigns.map((sign) => tests[sign]).find((test) => choices.some(test)) ?? (() => false);
}

function withChoices(
  plain: TurnLinks,
  judgment: Scored,
  linkOf: (choice: ChoiceOf<unknown>) => Link | undefined,
): TurnLinks {
  const choice = judgment.choices.find((choice) => linkOf(choice) === "choice") ?? judgment.choices.find(linkOf);
  if (choice) return { ...linked(plain, linkOf(choice) ?? "choice"), choiceQuote: choice.quote };
  if (!judgment.unverifiedChoices.some(linkOf)) return plain;
  return {
    ...plain,
    doubt: { reason: "a choice's quotation is not in the agent's own words", alternatives: [linked(plain, "choice")] },
  };
}

function withDefence(turnLinks: TurnLinks, { scores: { intent, adequacy } }: Scored, hasFailed: boolean): TurnLinks {
  const [inadequate, asStated] = withDefences(turnLinks);
  const adequate = hasFailed ? inadequate : asStated;
  const byAdequacy = (adequacy.value ?? 0) >= THRESHOLDS.isAdequate.adequacy ? adequate : inadequate;
  if (intent.value === null) {
    const alternatives = [
      ...(adequacy.value === null ? [inadequate, adequate] : [byAdequacy]),
      ...(turnLinks.doubt?.alternatives ?? []),
    ];
    return { ...turnLinks, doubt: { reason: intent.reason, alternatives } };
  }
  if (intent.value < THRESHOLDS.statesDefence.intent) return turnLinks;
  const doubt = adequacy.value === null ? { reason: adequacy.reason, alternatives: [adequate] } : undefined;
  return { ...byAdequacy, defenceQuote: quoteOf(intent), doubt };
}

function withDefences(turnLinks: TurnLinks): [TurnLinks, TurnLinks] {
  const stated = linked(turnLinks, "defence");
  return [
    { ...stated, defence: "inadequate" },
    { ...stated, defence: "adequate" },
  ];
}

function linked(turnLinks: TurnLinks, link: Link): TurnLinks {
  return { ...turnLinks, links: [...turnLinks.links, link] };
}
