import { asObjects, type DamagedLine, type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import type { Log } from "../normalizer.ts";

export interface Document<Value = unknown> {
  value: Value;
  pointer: Pointer;
}

export function within(pointer: Pointer, ...steps: (string | number)[]): Pointer {
  const escaped = steps.map((step) => String(step).replaceAll("~", "~0").replaceAll("/", "~1"));
  return { ...pointer, path: [pointer.path ?? "", ...escaped].join("/") };
}

/** Returns the objects in a list, each with its place. `steps` lead from `pointer` to the list. */
export function objectsAt(list: unknown, pointer: Pointer, ...steps: string[]): Document<JsonObject>[] {
  return asObjects(list).map((value, position) => ({ value, pointer: within(pointer, ...steps, position) }));
}

export function opensAsData(head: string): boolean {
  return /^\s*(\[\s*){0,2}\{\s*["']/.test(head);
}

/** Yields the values in a file that holds JSON, JSON Lines, printed objects in a row, or a Python repr. */
export async function* documentsOf(log: Log): AsyncGenerator<Document | DamagedLine> {
  let first: Document | DamagedLine | undefined;
  let isStreaming = false;
  for await (const record of log.records()) {
    const item = "fault" in record ? record : { value: record.value, pointer: { line: record.line } };
    if (isStreaming) yield item;
    else if (!first) first = item;
    else if (
      !("fault" in first) ||
      (!("fault" in item) && !/^\s*\[/.test(first.text ?? "") && item.value instanceof Object)
    ) {
      isStreaming = true;
      yield first;
      yield item;
    } else break;
  }
  if (isStreaming || !first) return;
  if ("fault" in first) yield* await wholeDocuments(log);
  else yield { value: first.value, pointer: { path: "" } };
}

/** Tells whether a file opens with a whole value in any form that `documentsOf` reads. */
export async function holdsData(log: Log): Promise<boolean> {
  try {
    for await (const document of documentsOf(log)) return !("fault" in document);
  } catch {}
  return false;
}

async function wholeDocuments(log: Log): Promise<Document[]> {
  try {
    return [{ value: await log.json(), pointer: { path: "" } }];
  } catch (error) {
    const text = await log.text();
    const printed = splitWithLines(text, /(?<=^\}\r?\n)(?=\{)/m);
    const documents =
      printed.length > 1
        ? printed.map(({ line, piece }) => ({ value: parseEmbedded(piece), pointer: { line } }))
        : [{ value: parsePythonLiteral(text), pointer: { path: "" } }];
    if (documents.some(({ value }) => value === undefined)) throw error;
    return documents;
  }
}

/** Splits a text at a boundary that matches no characters, and gives the line on which each piece starts. */
export function splitWithLines(text: string, boundary: RegExp): { line: number; piece: string }[] {
  let next = 1;
  return text.split(boundary).map((piece) => {
    const line = next;
    next += piece.split("\n").length - 1;
    return { line, piece };
  });
}

export function lostRuns({ line, fault }: DamagedLine): string {
  return `line ${line}: ${fault}; passed over, with any run that it held`;
}

/** Reads a file with whole runs on each line. The runs on a damaged line are lost, and a run beside it gets a warning. */
export async function* runsByDocument(
  log: Log,
  read: (document: Document) => AsyncIterable<Trace> | Iterable<Trace>,
): AsyncGenerator<Trace> {
  let held: Trace | undefined;
  const early: string[] = [];
  for await (const document of documentsOf(log)) {
    if ("fault" in document) {
      (held?.warnings ?? early).push(lostRuns(document));
      continue;
    }
    for await (const trace of read(document)) {
      if (held) yield held;
      held = { ...trace, warnings: [...early.splice(0), ...trace.warnings] };
    }
  }
  if (held) yield held;
}
