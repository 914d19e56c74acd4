import { SageError } from "./errors.ts";
import { type JsonFault, scanJson } from "./json-syntax.ts";
import { LIMITS } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Other programs' JSON is read leniently: a field of the wrong type counts as absent.
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function asInteger(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

/** As `String`, which throws for an object that has a field named "toString". */
export function asWritten(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => asWritten(item ?? "")).join();
  return isObject(value) ? "{…}" : String(value);
}

/** A file that is not JSON. `damage` is the same fault, for a reader that can do without the file. */
export class JsonError extends SageError {
  readonly damage: DamagedLine;

  constructor(message: string, damage: DamagedLine) {
    super(message);
    this.damage = damage;
  }
}

/** Parses a whole file's JSON, or fails with the line and column of the fault. */
export function parseJson(text: string, path: string): unknown {
  const parsed = parse(text);
  if ("value" in parsed) return parsed.value;
  if (!text.trim()) throw new SageError(`${path}: the file is empty; export it again`);
  const { line, column } = placeOf(text, parsed.at);
  const place = `line ${line}, column ${column}`;
  const fault =
    parsed.kind === "truncated"
      ? `the JSON is truncated at ${place}; export it again`
      : `${describeFault(parsed, place)}; mend the file or export it again`;
  throw new JsonError(`${path}: ${fault}`, { line, fault: describeFault(parsed, `column ${column}`) });
}

/** The value that a string holds as JSON, such as a call's arguments. Undefined if it holds none. */
export function parseEmbedded(text: string): unknown {
  const parsed = parse(text);
  return "value" in parsed ? parsed.value : undefined;
}

/** The engine spends memory on each open bracket before the depth can be checked, so a text with more is scanned first. */
const MOST_UNSCANNED_BRACKETS = 1_000_000;

/** Valid JSON goes straight to the engine. The scan is for what that refuses. */
function parse(text: string): { value: unknown } | JsonFault {
  if (!hasManyBrackets(text)) {
    try {
      const value: unknown = JSON.parse(text);
      if (text.length <= LIMITS.nesting || !isDeeper(value, LIMITS.nesting)) return { value };
    } catch {}
  }
  const { fault, nonNumbers } = scanJson(text);
  if (fault) return fault;
  const kept = nonNumbers.map(([start], at) => text.slice(nonNumbers[at - 1]?.[1] ?? 0, start));
  return { value: JSON.parse([...kept, text.slice(nonNumbers.at(-1)?.[1])].join("null")) };
}

function hasManyBrackets(text: string): boolean {
  if (text.length <= MOST_UNSCANNED_BRACKETS) return false;
  let count = 0;
  for (const bracket of "[{") {
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1)) {
      if (++count > MOST_UNSCANNED_BRACKETS) return true;
    }
  }
  return false;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeper(item, levels - 1));
  for (const key in value) if (isDeeper((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

function placeOf(text: string, position: number): { line: number; column: number } {
  let [line, start] = [1, 0];
  for (let end = text.indexOf("\n"); end !== -1 && end < position; end = text.indexOf("\n", start)) {
    line += 1;
    start = end + 1;
  }
  return { line, column: position - start + 1 };
}

function describeFault(fault: JsonFault, place: string): string {
  if (fault.kind === "too-deep") return `nested more than ${LIMITS.nesting} levels deep at ${place}`;
  return `not valid JSON at ${place} (${fault.kind === "syntax" ? fault.reason : "truncated"})`;
}

/** A line that is not JSON. `text` is what it holds. */
export interface DamagedLine {
  line: number;
  fault: string;
  text?: string;
}

export type JsonLine = { line: number; value: unknown } | DamagedLine;

/** Parses JSON Lines. A broken line costs only itself. */
export function* parseJsonLines(text: string): Generator<JsonLine> {
  for (const [index, source] of text.split("\n").entries()) {
    if (source.trim()) yield parseJsonLine(source, index + 1);
  }
}

export function parseJsonLine(text: string, line: number): JsonLine {
  const parsed = parse(text);
  if ("value" in parsed) return { line, value: parsed.value };
  return { line, text, fault: describeFault(parsed, `column ${parsed.at + 1}`) };
}
