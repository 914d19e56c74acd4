import { groupBy } from "../../io/group-by.ts";
import { isFinding } from "../../store/result.ts";
import { SECTION_NOTES } from "../../study/agreement-tables.ts";
import type { StudyTable } from "../../study/table.ts";
import { aboutRows, LIMITS } from "../about.ts";
import { CAVEATS, caveatNote, confidenceText } from "../caveats.ts";
import { cellText, legend } from "../figures.ts";
import type { Report, ReportedCase } from "../report.ts";
import { oneLine } from "../terminal.ts";

export function toMarkdown(
  { about, caveats, notes, tables, cases }: Report,
  title = `Silent failures and their origins: ${about.analysis}`,
): string {
  const sections = [...groupBy([...tables, ...originList(cases)], ({ section }) => section)];
  const blocks = [
    `# ${escaped(title)}`,
    ...(caveats.length > 0
      ? [caveats.map(({ share, meaning }) => `> - ${escaped(`${share}: ${meaning}`)}`).join("\n")]
      : []),
    grid(
      ["about", "value"],
      aboutRows(about).map((row) => row.map(escaped)),
    ),
    ...[LIMITS, ...notes, legend(tables, about).join(" ")].filter(Boolean).map(escaped),
    ...sections.flatMap(([section, own]) => [
      `## ${section}`,
      ...(SECTION_NOTES[section] ? [SECTION_NOTES[section]] : []),
      ...own.flatMap(tableBlocks),
    ]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function tableBlocks({ title, notes, columns, rows }: StudyTable): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? escaped(cell) : cellText(cell))));
  return [
    `### ${escaped(title)}`,
    ...notes.map(escaped),
    rows.length > 0 ? grid(columns.map(escaped), cells) : "None.",
  ];
}

function grid(columns: string[], rows: string[][]): string {
  return [columns, columns.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function originList(cases: readonly ReportedCase[]): StudyTable[] {
  const failures = cases.filter(isFinding);
  if (failures.length === 0) return [];
  const rows = failures.map(
    ({ id, confirmation, status, origin, introducingWrite: write, provenance, reason, caveats }) => {
      const writeTurn = write?.turnRange?.join(" to ") ?? write?.turn ?? null;
      const evidence = origin ? (origin.quote ? `"${origin.quote}"` : origin.evidence) : reason;
      const confidence = typeof origin?.confidence === "number" ? confidenceText(origin.confidence) : null;
      // What holds for every row is said once, above the table.
      const own = caveats.filter((key) => !failures.every((other) => other.caveats.includes(key)));
      const marks = own.map((key) => CAVEATS[key].mark.toLowerCase()).join("; ") || null;
      return [
        id,
        confirmation,
        origin?.type ?? status,
        origin?.turn ?? null,
        confidence,
        writeTurn,
        provenance,
        evidence,
        marks,
      ];
    },
  );
  const columns = [
    "case",
    "confirmation",
    "origin",
    "turn",
    "confidence",
    "write",
    "provenance",
    "evidence",
    "caveats",
  ];
  return [
    {
      name: "cases",
      section: "Cases",
      title: "Silent failures and candidates",
      notes: caveatNote(failures),
      columns,
      rows,
    },
  ];
}

/** Escapes text so that no Markdown renderer reads it as markup, HTML, mathematics or a link. */
function escaped(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]|~$#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|@|^[-+]/gi, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}
