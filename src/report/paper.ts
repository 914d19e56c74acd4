import { readdirSync, readFileSync, rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { SageError } from "../io/errors.ts";
import { currentStore } from "../localize/current.ts";
import { isFigure } from "../stats/figure.ts";
import type { StudyTable } from "../study/table.ts";
import { aboutRows, LIMITS } from "./about.ts";
import { agreementChart, type Chart, originCharts, runCharts } from "./charts/charts.ts";
import { figureFloats } from "./charts/picture.ts";
import { toSvg } from "./charts/svg.ts";
import { writeOutput } from "./export.ts";
import { escaped, tableFloats } from "./formats/latex.ts";
import { loadRows } from "./html/judged-case.ts";
import { agreementCharts, withFields } from "./html/overview.ts";
import { maskDeep } from "./masking.ts";
import { buildStudy, type Study, type StudyOptions } from "./report.ts";

/** Each file says this near its start, so that a later run knows which ones are its own to replace. */
const SIGNATURE = "Written by sage report --paper.";
const MAIN = "paper.tex";
const AGREEMENT = /^(repeats|judges|labels|annotators)-\d+/.source;
const UNMEASURED = "Not measured. It needs a second judge, repeats of a model judge, or labels.";

/** The short set: a section has the tables and the charts whose names fit, or else says why it has none. */
const SECTIONS: { title: string; names: RegExp; otherwise: string }[] = [
  { title: "The funnel", names: /^funnel/, otherwise: "There are no runs." },
  { title: "Outcomes", names: /^outcomes/, otherwise: "There are no runs." },
  {
    title: "Origin type by provenance",
    names: /^origin-by-provenance/,
    otherwise: "There is no silent failure and no candidate.",
  },
  {
    title: "Origin against the introducing write",
    names: /^origin-against-write/,
    otherwise: "Not measured. No case has both an origin and an introducing write.",
  },
  { title: "Reliability", names: new RegExp(`${AGREEMENT}$`), otherwise: UNMEASURED },
  {
    title: "Agreement by reconstruction condition",
    names: new RegExp(`${AGREEMENT}-by-condition$`),
    otherwise: UNMEASURED,
  },
];

/** Writes a paper's tables and figures, each as a file to `\input`, and a document that shows them all. Gives its path. */
export async function writePaper(folder: string, options: StudyOptions & { store?: string }): Promise<string> {
  const store = await currentStore(options.store);
  const study = await buildStudy(store, options);
  const { about, caveats, notes } = study;
  const plain = await withFields(
    store,
    await store.read((database) => loadRows(database, about.analysis)),
    about.analysis,
    options.by,
  );
  const charts = chartsOf(study, about.masked ? maskDeep(plain) : plain);

  const files = new Map<string, string>();
  const input = (kind: string, name: string, floats: string[], svg?: string): string => {
    let file = `${kind}-${name.replace(/[^a-z\d]+/gi, "-").toLowerCase()}`;
    while (files.has(`${file}.tex`)) file += "-2";
    files.set(
      `${file}.tex`,
      `% ${SIGNATURE} It needs \\usepackage{booktabs,graphicx,xcolor}.\n${floats.join("\n\n")}\n`,
    );
    if (svg) files.set(`${file}.svg`, svg.replace("\n", `\n<desc>${SIGNATURE}</desc>\n`));
    return `\\input{${file}}`;
  };
  const tableInput = (table: StudyTable): string => input("table", table.name, tableFloats(table, about));
  const sections = SECTIONS.flatMap(({ title, names, otherwise }) => {
    const inputs = [
      ...study.tables.filter(({ name, rows }) => names.test(name) && rows.flat().some(isFigure)).map(tableInput),
      ...charts
        .filter(({ name }) => names.test(name))
        .map((chart) => input("figure", chart.name, figureFloats(chart), toSvg(chart))),
    ];
    return [`\\section{${title}}`, ...(inputs.length > 0 ? [...inputs, "\\clearpage"] : [otherwise]), ""];
  });
  const cautions = [...caveats.map(({ share, meaning }) => `In ${share}: ${meaning}.`), ...notes, LIMITS];
  const document = [
    `% ${SIGNATURE}`,
    "\\documentclass{article}",
    "\\usepackage{booktabs,graphicx,xcolor}",
    "\\usepackage[margin=25mm]{geometry}",
    "\\begin{document}",
    `\\section*{Silent failures and their origins: ${escaped(about.analysis)}}`,
    `\\begin{itemize}\n${cautions.map((text) => `\\item ${escaped(text)}`).join("\n")}\n\\end{itemize}`,
    tableInput({
      name: "about",
      section: "",
      title: "How these tables were made",
      notes: [],
      columns: ["about", "value"],
      rows: aboutRows(about),
    }),
    "\\clearpage",
    ...sections,
    "\\end{document}",
  ];
  files.set(MAIN, `${document.join("\n")}\n`);
  await replaceFiles(folder, files);
  return join(folder, MAIN);
}

function chartsOf({ agreements }: Study, rows: Parameters<typeof runCharts>[0]): Chart[] {
  const origins = [
    ...originCharts(rows, "confirmed"),
    ...originCharts(rows, "candidates").map((chart) => ({
      ...chart,
      name: `${chart.name}-candidates`,
      title: `${chart.title}, for candidates`,
    })),
  ];
  return [
    ...[...runCharts(rows), ...origins].filter(
      (chart) => "bars" in chart && chart.bars.some(({ parts }) => parts.length > 0),
    ),
    ...agreementCharts(agreements).map(agreementChart),
  ];
}

/** An earlier run's figure must not linger beside the new ones, and a file of the user's own must not be overwritten. */
async function replaceFiles(folder: string, files: ReadonlyMap<string, string>): Promise<void> {
  await mkdir(folder, { recursive: true });
  const present = readdirSync(folder).filter((name) => /^(paper|(table|figure)-.*)\.(tex|svg)$/.test(name));
  const isOurs = (name: string): boolean => readFileSync(join(folder, name), "utf8").slice(0, 400).includes(SIGNATURE);
  const inTheWay = present.find((name) => files.has(name) && !isOurs(name));
  if (inTheWay)
    throw new SageError(
      `${join(folder, inTheWay)}: sage did not write this file, and will not replace it; name another folder`,
    );
  for (const name of present.filter(isOurs)) rmSync(join(folder, name));
  for (const [name, content] of files) await writeOutput(join(folder, name), content);
}
