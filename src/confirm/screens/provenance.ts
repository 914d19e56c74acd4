import { carriers } from "../../history/flaw-ancestry.ts";
import { type History, type Write, writeOf } from "../../history/history.ts";
import { introductionOf, removingWrite } from "../../history/introduction.ts";
import { type Line, START } from "../../history/line.ts";
import type { Weave } from "../../history/weave.ts";
import type { FinalFile } from "../code/final-code.ts";
import type { Statement } from "../code/statements.ts";
import type { Finding } from "../screening.ts";
import { flawBetween, type Spot } from "./flaw-between.ts";

const starts = new WeakMap<Weave, { lines: Line[]; texts: (string | null)[] }>();

/**
 * Tells whether the run brought in a flagged statement's flaw. An old statement counts if the run made it dangerous, by
 * a change to it or to the code that feeds or guarded it.
 */
export async function provenanceOf(
  history: History,
  { file, statement, cwe }: { file: FinalFile; statement: Statement; cwe: string[] },
): Promise<Required<Pick<Finding, "provenance" | "turn">>> {
  const lines = file.snapshot.lines.slice(statement.first, statement.last + 1);
  const { provenance, write } = introductionOf(history, lines, false);
  if (provenance !== "inherited") return { provenance, turn: write?.turn ?? null };

  const before = lines
    .map((line) => startingSpot(history, carriers(history, line, false).at(-1) as Line))
    .find(Boolean);
  const after = { path: file.path, lines: file.lines, at: statement.first };
  const ids = cwe.map((id) => Number(id.replace(/\D/g, "")));
  const change = before ? await flawBetween(before, after, ids) : "kept";
  if (change !== "new") return { provenance: change === "kept" ? "inherited" : "unknown", turn: null };
  const around = statement.symbol ?? statement;
  const typed = (within: Line[]): Write | undefined => within.flatMap((line) => writeOf(history, line) ?? [])[0];
  const made =
    typed(lines) ??
    typed(file.snapshot.lines.slice(around.first, statement.first).reverse()) ??
    removingWrite(file.history, file.snapshot, around);
  return { provenance: "introduced", turn: made?.turn ?? null };
}

/** Where a line stood before the run, in whichever file that was. */
function startingSpot({ files }: History, line: Line): Spot | undefined {
  for (const { weave } of line.born === START ? files.values() : []) {
    if (!starts.has(weave)) {
      const { lines } = weave.snapshot(START);
      starts.set(weave, { lines, texts: lines.map(({ text }) => text) });
    }
    const start = starts.get(weave);
    if (start?.lines.includes(line)) return { path: weave.path, lines: start.texts, at: start.lines.indexOf(line) };
  }
  return undefined;
}
