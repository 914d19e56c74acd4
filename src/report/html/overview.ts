import { VERSION } from "../../io/package.ts";
import { SAFEGUARDS } from "../../origin/story.ts";
import type { Store } from "../../store/store.ts";
import type { Agreement } from "../../study/agreement.ts";
import { sectionOf } from "../../study/agreement-tables.ts";
import { loadGroupings } from "../../study/facts.ts";
import { MEASURES } from "../../study/measures.ts";
import { aboutRows } from "../about.ts";
import { cellText, legend } from "../figures.ts";
import { buildStudy, type StudyOptions } from "../report.ts";
import type { AgreementChart, CaseRow, Overview } from "./view.ts";

/** Only these figures are charted. The tables hold all of them. */
const CHARTED = ["coverage", "type", "turn", "withinOne", "typeAlpha", "provenance", "write", "confirmationKappa"];
const MAX_TABLE_ROWS = 200;

/** Builds the overview page of an analysis, with the same figures as the other report formats. */
export async function overviewOf(
  store: Store,
  rows: CaseRow[],
  options: StudyOptions & { analysis: string },
): Promise<Omit<Overview, "source">> {
  const { about, notes, tables, agreements } = await buildStudy(store, options);
  const groupings = await store.read((database) => loadGroupings(database, options.analysis, options.by ?? []));
  const fieldsOf = ({ id }: CaseRow): CaseRow["fields"] =>
    Object.fromEntries(groupings.map(({ title, values }) => [title, values.get(id) ?? null]));
  return {
    analysis: about.analysis,
    version: VERSION,
    rows: groupings.length > 0 ? rows.map((row) => ({ ...row, fields: fieldsOf(row) })) : rows,
    answer: {
      heuristic: about.heuristic,
      about: aboutRows(about),
      agreement: agreements.filter(({ isEvidence }) => isEvidence).map(chartOf),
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
      notes: [...notes, ...legend(tables, about)],
      safeguards: SAFEGUARDS,
    },
  };
}

function chartOf(agreement: Agreement): AgreementChart {
  const { title, notes, figures } = agreement;
  const charted = MEASURES.flatMap(({ key, title: measure }) => {
    const figure = CHARTED.includes(key) && figures[key];
    return figure ? { measure, value: figure.value, interval: figure.interval, n: figure.n } : [];
  });
  return { group: sectionOf(agreement), title, notes, figures: charted };
}
