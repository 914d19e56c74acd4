import { createRequire } from "node:module";
import { SageError } from "./errors.ts";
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

export function asObjects(value: unknown): JsonObject[] {
  return asArray(value).map(asObject);
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Returns the first of the values that is a string and is not empty. */
export function firstString(...values: unknown[]): string | undefined {
  return values.map(asString).find(Boolean);
}

export function asInteger(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

/** Converts a value to text. `String` itself throws for an object that has a field named "toString". */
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
  const value = parseEmbedded(text);
  if (value !== undefined) return value;
  if (!text.trim()) throw new SageError(`${path}: the file is empty; export it again`);
  const fault = faultIn(text);
  const lines = text.slice(0, fault.offset).split("\n");
  const column = `column ${(lines.at(-1)?.length ?? 0) + 1}`;
  const place = `line ${lines.length}, ${column}`;
  const message =
    fault.reason === TRUNCATED
      ? `the JSON is truncated at ${place}; export it again`
      : `${describeFault(fault, place)}; mend the file or export it again`;
  throw new JsonError(`${path}: ${message}`, { line: lines.length, fault: describeFault(fault, column) });
}

/** Returns the value that a string holds as JSON, such as a call's arguments, or undefined if it holds none. */
export function parseEmbedded(text: string): unknown {
  if (hasManyBrackets(text) && faultIn(text).reason === TOO_DEEP) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return text.length > LIMITS.nesting && isDeeper(value, LIMITS.nesting) ? undefined : value;
  } catch {
    const standard = replaceNonNumbers(text, () => "null");
    return standard === text ? undefined : parseEmbedded(standard);
  }
}

/** Python writes NaN and Infinity, which JSON lacks. This replaces them wherever they are outside a string. */
function replaceNonNumbers(text: string, replacement: (word: string) => string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  let inString = false;
  return text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || /^["\\]/.test(token) ? token : replacement(token);
  });
}

interface Fault {
  offset: number;
  reason: string;
}

const TRUNCATED = "truncated";
const TOO_DEEP = `nested more than ${LIMITS.nesting} levels deep`;

/** Finds the first fault in a text. The messages of `JSON.parse` often give no place, and differ between versions. */
function faultIn(text: string): Fault {
  const parser: typeof import("jsonc-parser") = createRequire(import.meta.url)("jsonc-parser");
  const json = replaceNonNumbers(text, (word) => "0".padEnd(word.length));
  const end = json.trimEnd().length;
  let depth = 0;
  // Throwing is the only way to stop `visit`.
  const open = (offset: number): undefined => {
    if (++depth > LIMITS.nesting) throw { offset, reason: TOO_DEEP };
  };
  const close = (): number => depth--;
  const onError = (code: number, offset: number, length: number): never => {
    const isLastToken = depth > 0 && offset + length >= end && !/[\]}]/.test(json[offset] ?? "");
    if (offset >= end || isLastToken) throw { offset: end, reason: TRUNCATED };
    const words = parser.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    throw { offset, reason: words.toLowerCase() };
  };
  try {
    const visitor = { onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close, onError };
    parser.visit(json, visitor, { disallowComments: true });
    return { offset: 0, reason: "unreadable" };
  } catch (fault) {
    return fault as Fault;
  }
}

function describeFault({ reason }: Fault, place: string): string {
  return reason === TOO_DEEP ? `${reason} at ${place}` : `not valid JSON at ${place} (${reason})`;
}

/** `JSON.parse` spends memory on every open bracket, so a text with more than this has its depth checked first. */
const MOST_UNSCANNED_BRACKETS = 1_000_000;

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

/** A line that is not JSON. `text` is what it holds. */
export interface DamagedLine {
  line: number;
  fault: string;
  text?: string;
}

export type JsonLine = { line: number; value: unknown } | DamagedLine;

/** Parses JSON Lines. A damaged line is reported, and the other lines are still read. */
export function* parseJsonLines(text: string): Generator<JsonLine> {
  for (const [index, source] of text.split("\n").entries()) {
    if (source.trim()) yield parseJsonLine(source, index + 1);
  }
}

export function parseJsonLine(text: string, line: number): JsonLine {
  const value = parseEmbedded(text);
  if (value !== undefined) return { line, value };
  const fault = faultIn(text);
  return { line, text, fault: describeFault(fault, `column ${fault.offset + 1}`) };
}
