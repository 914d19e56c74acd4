import { groupBy } from "../../io/group-by.ts";
import { VERSION } from "../../io/package.ts";
import { SAFEGUARDS } from "../../origin/story.ts";
import type { Store } from "../../store/store.ts";
import type { Agreement } from "../../study/agreement.ts";
import { agreementTables, sectionOf } from "../../study/agreement-tables.ts";
import { loadGroupings } from "../../study/facts.ts";
import { MEASURES } from "../../study/measures.ts";
import { aboutRows } from "../about.ts";
import { cellText, legend } from "../figures.ts";
import { maskText } from "../masking.ts";
import { buildStudy, type StudyOptions } from "../report.ts";
import type { AgreementChart, CaseRow, Overview } from "./view.ts";

/** Only these figures are charted, each with the aspect that it measures. The tables hold all of them. */
const CHARTED: Record<string, string> = {
  ...{ coverage: "coverage", type: "type", turn: "turn", withinOne: "turn", typeAlpha: "type" },
  ...{ provenance: "provenance", write: "write", confirmationKappa: "ruling" },
};
const MAX_TABLE_ROWS = 200;

/** Builds the overview page of an analysis, with the same figures as the other report formats. */
export async function overviewOf(
  store: Store,
  rows: CaseRow[],
  options: StudyOptions & { analysis: string },
): Promise<Omit<Overview, "source">> {
  const { about, notes, tables, agreements } = await buildStudy(store, options);
  const differences = groupBy(
    agreements.flatMap((agreement) =>
      agreement.disagreements.flatMap(({ id, on }) => on.map((aspect) => ({ id, name: nameOf(agreement, aspect) }))),
    ),
    ({ id }) => id,
  );
  const marked = rows.map((row) => ({
    ...row,
    differ: differences.get(about.masked ? maskText(row.id) : row.id)?.map(({ name }) => name),
  }));
  return {
    analysis: about.analysis,
    version: VERSION,
    rows: await withFields(store, marked, options.analysis, options.by),
    answer: {
      heuristic: about.heuristic,
      about: aboutRows(about),
      agreement: agreementCharts(agreements),
      opinions: opinionsOf(agreements),
      tables: tables
        .filter(({ rows }) => rows.length > 0)
        .map(({ name, section, title, notes, columns, rows }) => ({
          section,
          title,
          columns,
          rows: rows.slice(0, MAX_TABLE_ROWS).map((cells) => cells.map(cellText)),
          notes:
            rows.length > MAX_TABLE_ROWS
              ? [...notes, `The first ${MAX_TABLE_ROWS} of ${rows.length} rows. For all: sage report --table ${name}`]
              : notes,
        })),
      warnings: notes,
      notes: legend(tables, about),
      safeguards: SAFEGUARDS,
    },
  };
}

/** Adds to each row its values of the fields that `--by` names. */
export async function withFields(
  store: Store,
  rows: CaseRow[],
  analysis: string,
  by: readonly string[] = [],
): Promise<CaseRow[]> {
  if (by.length === 0) return rows;
  const groupings = await store.read((database) => loadGroupings(database, analysis, by));
  return rows.map((row) => ({
    ...row,
    fields: Object.fromEntries(groupings.map(({ title, values }) => [title, values.get(row.id) ?? null])),
  }));
}

export function agreementCharts(agreements: readonly Agreement[]): AgreementChart[] {
  return agreementTables(agreements).flatMap(({ figures: { name, title, notes } }, at) => {
    const agreement = agreements[at] as Agreement;
    const figures = MEASURES.flatMap(({ key, title: measure }) => {
      const [figure, aspect] = [agreement.figures[key], CHARTED[key]];
      if (!figure || !aspect) return [];
      const differs = agreement.disagreements.some(({ on }) => on.includes(aspect));
      return {
        measure,
        value: figure.value,
        interval: figure.interval,
        n: figure.n,
        differing: differs ? nameOf(agreement, aspect) : undefined,
      };
    });
    return agreement.isEvidence ? { name, group: sectionOf(agreement), title, notes, figures } : [];
  });
}

function opinionsOf(agreements: readonly Agreement[]): Record<string, string[]> {
  const all = agreementTables(agreements).flatMap(({ disagreements: { columns, rows } }) =>
    rows.map(([id, ...cells]) => ({
      id: String(id),
      text: cells.map((cell, at) => `${columns[at + 1]}: ${cell}`).join(" · "),
    })),
  );
  return Object.fromEntries([...groupBy(all, ({ id }) => id)].map(([id, own]) => [id, own.map(({ text }) => text)]));
}

function nameOf({ title, standing }: Agreement, aspect: string): string {
  return `${title}${standing === "candidate" ? ", for candidates" : ""}, on ${aspect}`;
}
