import { groupBy } from "../io/group-by.ts";
import type { Figure } from "../stats/figure.ts";
import type { Agreement, Disagreement } from "./agreement.ts";
import type { Opinion } from "./comparison.ts";
import { MEASURES } from "./measures.ts";
import type { StudyCell, StudyTable } from "./table.ts";
import { taskMixTable } from "./task-mix-table.ts";

const CONSISTENCY = "Judge consistency";
const LABEL_AGREEMENT = "Agreement with labels";

/** These notes are printed under the sections' headings. */
export const SECTION_NOTES: Record<string, string> = {
  [CONSISTENCY]: "Whether a judge agrees with itself and with other judges. A consistent judge can still be wrong.",
  [LABEL_AGREEMENT]:
    "Whether sage agrees with annotators, and they with one another. Labels are a reference, not the truth.",
};

export function sectionOf({ comparison }: Agreement): typeof CONSISTENCY | typeof LABEL_AGREEMENT {
  return comparison === "repeats" || comparison === "judges" ? CONSISTENCY : LABEL_AGREEMENT;
}

export interface AgreementTables {
  figures: StudyTable;
  confusion: StudyTable[];
  groups: StudyTable[];
  taskMix: StudyTable;
  disagreements: StudyTable;
}

export function agreementTables(agreements: readonly Agreement[]): AgreementTables[] {
  const counts = new Map<string, number>();
  return agreements.map((agreement) => {
    const count = (counts.get(agreement.comparison) ?? 0) + 1;
    counts.set(agreement.comparison, count);
    return tablesOf(agreement, `${agreement.comparison}-${count}`);
  });
}

function tablesOf(agreement: Agreement, name: string): AgreementTables {
  const { standing, raters, figures, notes } = agreement;
  const title = `${agreement.title}${standing === "candidate" ? ", on candidates" : ""}`;
  const section = sectionOf(agreement);
  const measures = MEASURES.filter(({ key }) => key in figures);
  const grouped = measures.filter(({ holdsFor }) => holdsFor);

  const part = (
    suffix: string,
    subtitle: string,
    columns: string[],
    rows: StudyCell[][],
    note?: string,
  ): StudyTable => ({
    name: `${name}-${suffix}`,
    section,
    title: `${title}: ${subtitle}`,
    notes: note ? [note] : [],
    columns,
    rows,
  });
  return {
    figures: {
      name,
      section,
      title,
      notes,
      columns: ["measure", "agreement"],
      rows: measures.map(({ key, title }) => [title, figures[key] as Figure]),
    },
    confusion: agreement.confusion.map(({ aspect, categories, counts }) =>
      part(
        `confusion-${aspect.replace(" ", "-")}`,
        `confusion on ${aspect}`,
        [aspect, ...categories],
        categories.map((category, row) => [category, ...(counts[row] ?? [])]),
        raters.length > 2
          ? "Summed over each pair of repeats, with the earlier in the rows."
          : `Rows: ${raters[0]}. Columns: ${raters[1]}.`,
      ),
    ),
    groups: [...groupBy(agreement.groups, ({ field }) => field)].map(([field, groups]) =>
      part(
        `by-${field}`,
        `by ${groups[0]?.title}`,
        [groups[0]?.title ?? field, ...grouped.map(({ title }) => title)],
        groups.map(({ group, figures }) => [group, ...grouped.map(({ key }) => figures[key] as Figure)]),
      ),
    ),
    taskMix: {
      ...taskMixTable(
        measures.map(({ key, title }) => [title, figures[key] as Figure, agreement.taskMix[key] ?? null]),
      ),
      name: `${name}-task-mix`,
      section,
      title: `${title}: task mix`,
    },
    disagreements: part(
      "disagreements",
      "disagreements",
      ["case", ...raters],
      agreement.disagreements.map(({ id, on, opinions }) => [
        id,
        ...opinions.map((opinion) => describeOpinion(opinion, on)),
      ]),
    ),
  };
}

function describeOpinion({ origin, provenance, write, ruling }: Opinion, on: Disagreement["on"]): string {
  const isOnOrigin = on.includes("coverage") || on.includes("type") || on.includes("turn");
  const where = origin ? `${origin.type ?? "origin"}${origin.turn ? ` at ${origin.turn}` : ""}` : "undetermined";
  return [
    isOnOrigin && where,
    on.includes("provenance") && provenance,
    on.includes("write") && (write === "none" ? "no write" : `write at ${write}`),
    on.includes("ruling") && ruling,
  ]
    .filter(Boolean)
    .join("; ");
}
