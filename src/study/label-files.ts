import { toCsv, unguarded } from "../io/csv.ts";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { asObject, isObject, type JsonLine, parseJson, parseJsonLine, parseJsonLines } from "../io/json.ts";
import { columnOf, parseTable } from "../io/table.ts";
import type { Label } from "../store/label.ts";
import { ID_COLUMNS, idOf, isAnswerField, type LabelDefaults, labelOf } from "./label-record.ts";

export const LABEL_FORMATS = ["csv", "jsonl"] as const;
export type LabelFormat = (typeof LABEL_FORMATS)[number];

export interface LabelFile {
  labels: Label[];
  /** This counts the records in which nothing was filled in. */
  blank: number;
  /** There is one message for each record that could not be read, and it names the record's place. */
  faults: string[];
}

type Entry = { place: string; value?: unknown; fault?: string };

/** Reads JSON Lines, a JSON array or a table. A bad record is reported, and the others are still read. */
export function parseLabels(
  text: string,
  path: string,
  defaults: LabelDefaults = {},
  respell = (label: Label): Label => label,
): LabelFile {
  const file: LabelFile = { labels: [], blank: 0, faults: [] };
  const seen = new Map<string, { place: string; label: Label }>();
  const entries = entriesOf(text, path);
  for (const { place, value, fault } of entries) {
    try {
      if (!isObject(value)) throw new SageError(fault ?? "a label must be a JSON object");
      const written = labelOf(value, defaults);
      if (!written) {
        file.blank += 1;
        continue;
      }
      const label = respell(written);
      const subject = JSON.stringify([label.id, label.annotator, label.fields?.logHash]);
      const earlier = seen.get(subject);
      if (!earlier) seen.set(subject, { place, label });
      else if (contentKey(earlier.label) !== contentKey(label)) {
        throw new SageError(`${label.annotator} labels ${label.id} otherwise at ${earlier.place}; keep one of the two`);
      }
    } catch (error) {
      file.faults.push(`${path}, ${place}: ${describeError(error)}`);
    }
  }
  const names = [...new Set(entries.flatMap(({ value }) => Object.keys(asObject(value))))];
  if (file.blank > 0 && !names.some(isAnswerField)) {
    file.faults.push(
      `${path}: it has ${names.join(", ") || "no field"}, and nothing that a label says, such as "origin_type" or "ruling"; docs/review.md lists the columns`,
    );
  }
  return { ...file, labels: [...seen.values()].map(({ label }) => label) };
}

/** Lists the case ids in a sample sheet or a label file, whether or not anything is filled in. */
export function idsIn(text: string, path: string): string[] {
  return entriesOf(text, path).flatMap(({ place, value, fault }) => {
    if (fault) throw new SageError(`${path}, ${place}: ${fault}`);
    return idOf(asObject(value)) ?? [];
  });
}

function entriesOf(text: string, path: string): Entry[] {
  if (/^\s*\[\s*[{\]]/.test(text)) {
    return (parseJson(text, path) as unknown[]).map((value, index) => ({ place: `record ${index + 1}`, value }));
  }
  // A title may stand above the first record. In a table, a cell's quotation marks would be doubled.
  if (/^\s*\{|^(?:.*\r?\n){1,5}\{ ?"\w/.test(text)) return recordsOf(text);
  const sheet = parseTable(text, path, { expect: ID_COLUMNS });
  const names = sheet.header.cells;
  if (columnOf(sheet, ...ID_COLUMNS) < 0) {
    throw new SageError(
      `${path}, line ${sheet.header.line}: no column "id"; docs/review.md lists the columns of a label`,
    );
  }
  // This throws for a name that two columns have.
  for (const name of names.filter(Boolean)) columnOf(sheet, name);
  return sheet.rows.map(({ line, cells }) => ({
    place: `line ${line}`,
    value: Object.fromEntries(names.flatMap((name, column) => (name ? [[name, unguarded(cells[column] ?? "")]] : []))),
  }));
}

/** Reads one JSON record, a record on each line, or several records of many lines each, as jq prints them. */
function recordsOf(source: string): Entry[] {
  // Files that were joined keep their byte order marks.
  const text = source.replace(/^\uFEFF/gm, "");
  const whole = parseJsonLine(text, 1);
  const records = "value" in whole ? [whole] : /^\s*\{\r?\n/.test(text) ? blocksOf(text) : [...parseJsonLines(text)];
  return records.map((record) => ({ ...record, place: `line ${record.line}` }));
}

function blocksOf(text: string): JsonLine[] {
  let next = 1;
  return text.split(/^(?=\{\r?$)/m).flatMap((block) => {
    const line = next;
    next += block.split("\n").length - 1;
    return block.trim() ? parseJsonLine(block, line) : [];
  });
}

const COLUMNS: Record<string, (label: Label) => string | number | boolean | undefined> = {
  id: ({ id }) => id,
  annotator: ({ annotator }) => annotator,
  kind: ({ kind }) => kind,
  ruling: ({ ruling }) => ruling,
  provenance: ({ provenance }) => provenance,
  write_turn: ({ introducingWrite }) => (introducingWrite === null ? "none" : introducingWrite?.turn),
  origin_type: ({ origin }) => (origin === null ? "undetermined" : origin?.type),
  origin_turn: ({ origin }) => origin?.turn,
  origin_quote: ({ origin }) => origin?.quote,
  note: ({ note }) => note,
  blind: ({ blind }) => blind,
  input_hash: ({ inputHash }) => inputHash,
  anchor: ({ anchor }) => JSON.stringify(anchor),
  fields: ({ fields }) => JSON.stringify(fields),
};

/** Writes labels as text that `parseLabels` reads back unchanged. */
export function formatLabels(labels: readonly Label[], format: LabelFormat): string {
  if (format === "jsonl")
    return labels.map(({ fields, ...label }) => `${JSON.stringify({ ...label, ...fields })}\n`).join("");
  return toCsv([Object.keys(COLUMNS), ...labels.map((label) => Object.values(COLUMNS).map((cell) => cell(label)))]);
}
