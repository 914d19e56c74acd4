import { type Anchor, CATEGORIES, type Site } from "../cases/anchor.ts";
import { SageError } from "../io/errors.ts";
import { asArray, asString, asWritten, isObject, type JsonObject } from "../io/json.ts";
import { columnKey } from "../io/table.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import { ANNOTATOR_KINDS, type AnnotatorKind, type Label } from "../store/label.ts";
import { repositoryPath } from "../trace/paths.ts";
import { PROVENANCES } from "./label-values.ts";

/** These defaults apply to records that do not name their annotator or its kind. */
export interface LabelDefaults {
  annotator?: string;
  kind?: AnnotatorKind;
}

/** Each field of a record may go by any of these names. */
const NAMES = {
  id: ["id", "case_id", "case"],
  annotator: ["annotator", "labeller", "labeler", "rater"],
  kind: ["kind", "annotator_kind"],
  ruling: ["ruling"],
  provenance: ["provenance"],
  write: ["write_turn", "introducing_write", "introducing_write_turn", "write"],
  origin: ["origin"],
  type: ["origin_type", "type"],
  turn: ["origin_turn", "turn"],
  quote: ["origin_quote", "quote"],
  anchor: ["anchor"],
  note: ["note", "notes"],
  blind: ["blind"],
  inputHash: ["input_hash"],
  fields: ["fields"],
};

type Flat = Partial<Record<keyof typeof NAMES, unknown>>;

export const ID_COLUMNS = NAMES.id;
/** These columns of a blind sheet are there for the annotator to read, and are not part of a label. */
const CONTEXT_COLUMNS = ["log", "run", "requirement", "flaw_path", "flaw_symbol", "flaw_fragment"];

const FIELD_OF = new Map(
  Object.entries(NAMES).flatMap(([field, names]) => names.map((name) => [columnKey(name), field])),
);
const CONTEXT = new Set(CONTEXT_COLUMNS.map(columnKey));
const SYNONYMS: Record<string, string> = { human: "person", llm: "model", tp: "truepositive", fp: "falsepositive" };
const NOT_GIVEN = /^(#?n\/?a|nan|null|[–—-]|)$/i;

/** Tells whether a field holds an answer about a case, rather than naming the case or the annotator. */
export function isAnswerField(name: string): boolean {
  const answers = ["ruling", "provenance", "write", "origin", "type", "turn", "anchor", "note"];
  return columnKey(name) === "correct" || answers.includes(FIELD_OF.get(columnKey(name)) ?? "");
}

export function idOf(record: JsonObject): string | undefined {
  return nameOf(Object.entries(record).find(([name]) => FIELD_OF.get(columnKey(name)) === "id")?.[1]);
}

/** Reads a label from a JSON object or a table's row. Returns undefined if nothing was filled in. */
export function labelOf(record: JsonObject, defaults: LabelDefaults): Label | undefined {
  const flat: Flat = {};
  const others: [string, unknown][] = [];
  for (const [name, value] of Object.entries(record)) {
    const field = FIELD_OF.get(columnKey(name)) as keyof Flat | undefined;
    const isName = field === "id" || field === "annotator";
    if (typeof value === "string" && (field && !isName ? NOT_GIVEN.test(value) : value === "")) continue;
    if (field && field in flat) throw new SageError(`"${name}" repeats another field; remove one`);
    if (field) flat[field] = value;
    else if (!CONTEXT.has(columnKey(name))) others.push([name, value]);
  }
  const answers = {
    ruling: oneOf(flat.ruling, "ruling", ["true-positive", "partial", "false-positive"] as const),
    anchor: anchorOf(flat.anchor),
    provenance: oneOf(flat.provenance, "provenance", PROVENANCES),
    introducingWrite: writeOf(flat.write),
    origin: originOf(flat),
    note: asString(flat.note),
  };
  // Vul4Py's table takes "correct" from people's labels, and a row may say nothing else.
  const isRated = others.some(([name, value]) => columnKey(name) === "correct" && value !== "");
  if (!isRated && Object.values(answers).every((value) => value === undefined)) return undefined;
  const fields = { ...objectOf(flat.fields, "fields"), ...Object.fromEntries(others) };
  const blind = oneOf(flat.blind, "blind", ["true", "yes", "1", "false", "no", "0"]);
  const label: Label = {
    id: required(nameOf(flat.id), 'it names no case; add an "id"'),
    annotator: required(
      nameOf(flat.annotator) ?? defaults.annotator,
      'it names no annotator; add "annotator", or give --annotator NAME',
    ),
    kind: required(
      oneOf(flat.kind, "kind", ANNOTATOR_KINDS) ?? defaults.kind,
      'it does not say whether the annotator is a person or a model; add "kind", or give --kind',
    ),
    ...answers,
    blind: blind === undefined ? undefined : ["true", "yes", "1"].includes(blind),
    inputHash: asString(flat.inputHash),
    fields: Object.keys(fields).length > 0 ? fields : undefined,
  };
  return JSON.parse(JSON.stringify(label));
}

function required<T>(value: T | undefined, fault: string): T {
  if (value === undefined) throw new SageError(fault);
  return value;
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : asString(value)?.trim() || undefined;
}

function oneOf<T extends string>(value: unknown, field: string, allowed: readonly T[]): T | undefined {
  if (value === undefined || value === null) return undefined;
  const key = columnKey(asWritten(value)).replace("defense", "defence");
  const found = allowed.find((choice) => [key, SYNONYMS[key]].includes(columnKey(choice)));
  return required(found, `${field} is ${JSON.stringify(value)}; use ${allowed.join(", ")}`);
}

function turnOf(value: unknown, field: string): number | undefined {
  if (value === undefined || value === null) return undefined;
  const digits = /^(?:turn |\+)?0*([1-9]\d{0,5})(?:[.,]00?)?$/i.exec(asWritten(value).normalize("NFKC").trim())?.[1];
  return Number(required(digits, `${field} is ${JSON.stringify(value)}; give one turn's number, counting from 1`));
}

function writeOf(value: unknown): Label["introducingWrite"] {
  if (value === undefined) return undefined;
  const given = isObject(value) ? value.turn : value;
  const turn = /^(none|no write)$/i.test(asWritten(given)) ? undefined : turnOf(given, "the introducing write");
  return turn === undefined ? null : { turn };
}

function originOf({ origin, ...flat }: Flat): Label["origin"] {
  if (origin === null) return null;
  const given = isObject(origin) ? origin : { ...flat, type: flat.type ?? origin };
  const type = oneOf(given.type, "the origin type", [...ORIGIN_TYPES, "undetermined"] as const);
  if (type === "undetermined") return null;
  const turn = turnOf(given.turn, "the origin turn");
  return (type ?? turn) === undefined ? undefined : { type, turn, quote: asString(given.quote) };
}

function anchorOf(value: unknown): Anchor | undefined {
  const anchor = objectOf(value, "anchor");
  if (!anchor) return undefined;
  const sites = asArray(anchor.sites);
  const isSite = (site: unknown): site is Site =>
    isObject(site) && Boolean(asString(site.path) && asString(site.fragment));
  if (sites.length === 0 || !sites.every(isSite))
    throw new SageError('the anchor needs "sites", each with a "path" and a "fragment"');
  return {
    basis: asString(anchor.basis) ?? "given",
    category: oneOf(anchor.category, "the category", CATEGORIES) ?? null,
    sites: sites.map((site) => ({ ...site, path: repositoryPath(site.path, null) })),
  };
}

/** Reads a field that holds an object, which a table's cell gives as JSON text. */
function objectOf(value: unknown, field: string): JsonObject | undefined {
  if (value === undefined || value === null) return undefined;
  let parsed = value;
  try {
    if (typeof value === "string") parsed = JSON.parse(value);
  } catch {
    // It stays a string, and is refused below.
  }
  return required(isObject(parsed) ? parsed : undefined, `"${field}" must be a JSON object`);
}
