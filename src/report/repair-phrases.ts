import type { RepairFindings } from "../origin/repair-findings.ts";

const MAX_PLACES = 3;
const MAX_LOST = 2;

export interface RepairPhrase {
  name: "Missed site" | "Wordless defence" | "Lost fix";
  turn: number;
  /** It goes on from "Turn N". */
  text: string;
  code?: string;
}

/** Words for what happened in a failed repair, the same in the terminal and in the report. An earlier version's results have none. */
export function repairPhrases({
  missedSite,
  wordlessDefence,
  lostFixes = [],
}: Partial<RepairFindings>): RepairPhrase[] {
  const phrases: RepairPhrase[] = [];
  if (missedSite) {
    const places = missedSite.changed.map(({ path, symbol, isNamesake }) =>
      symbol ? `${isNamesake ? "another " : ""}${symbol} in ${path}` : path,
    );
    const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : "";
    const text = `began a repair that changes ${places.slice(0, MAX_PLACES).join(", ")}${more}, and not the function with the flaw.`;
    phrases.push({ name: "Missed site", turn: missedSite.turn, text });
  }
  if (wordlessDefence) {
    const { turn, code } = wordlessDefence;
    phrases.push({ name: "Wordless defence", turn, text: "wrote a guard that no recorded words explain:", code });
  }
  for (const { turn, code, undoneAt, by } of lostFixes.slice(-MAX_LOST))
    phrases.push({
      name: "Lost fix",
      turn,
      text: `made a change at the site that a ${by} undid in turn ${undoneAt}:`,
      code,
    });
  return phrases;
}
