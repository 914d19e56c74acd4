import { DEFAULT_STORE } from "../store/store.ts";
import type { Agreement } from "../study/agreement.ts";
import { type AgreementTables, agreementTables, SECTION_NOTES } from "../study/agreement-tables.ts";
import type { StudyTable } from "../study/table.ts";
import { legend } from "./figures.ts";
import { noteLines, shellWord, studyLines } from "./study-listing.ts";
import type { Screen } from "./terminal.ts";

const MAX_DISAGREEMENTS = 10;

/** Formats agreements for a terminal, with judge consistency and agreement with labels in separate sections. */
export function reliabilityLines(
  screen: Screen,
  agreements: readonly Agreement[],
  options: { store: string; taskMix?: boolean },
): string[] {
  const all = agreementTables(agreements);
  const lines = agreements.flatMap((agreement, index) => {
    const { figures, confusion, groups, taskMix, disagreements } = all[index] as AgreementTables;
    const { section } = figures;
    const isFirst = all[index - 1]?.figures.section !== section;
    const details = agreement.isEvidence ? [...confusion, ...groups, ...(options.taskMix ? [taskMix] : [])] : [];
    return [
      ...(isFirst
        ? [screen.paint("bold", section.toUpperCase()), ...noteLines(screen, [SECTION_NOTES[section] ?? ""]), ""]
        : []),
      ...[figures, ...details].flatMap((table) => studyLines(screen, table)),
      ...disagreementLines(screen, agreement, disagreements, options.store),
    ];
  });
  const shown = all.flatMap(({ figures, groups }) => [figures, ...groups]);
  return [...lines, ...(agreements[0] ? noteLines(screen, legend(shown, agreements[0])) : [])];
}

function disagreementLines(
  screen: Screen,
  { analyses, disagreements }: Agreement,
  table: StudyTable,
  store: string,
): string[] {
  const [first] = disagreements;
  if (!first) return [];
  const more = disagreements.length - MAX_DISAGREEMENTS;
  const storeOption = store === DEFAULT_STORE ? "" : ` --store ${shellWord(store)}`;
  return [
    ...studyLines(screen, { ...table, rows: table.rows.slice(0, MAX_DISAGREEMENTS) }).slice(0, -1),
    ...(more > 0 ? [`  and ${more} more; --json and sage report list them all`] : []),
    ...analyses.map((name) => `  sage explain ${shellWord(first.id)} --analysis ${shellWord(name)}${storeOption}`),
    "",
  ];
}
