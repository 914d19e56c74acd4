import { isObject, parseEmbedded } from "../../src/io/json.ts";

interface Survey {
  head: string;
  /** With their quotation marks. A key quoted inside a string is not among them. */
  keys: Set<string>;
  isConverted: boolean;
  hasRecordLine: boolean;
}

/** Some thirty formats ask about the same head, one after another, and it is read through once for them all. */
let latest: Survey | undefined;

function surveyOf(head: string): Survey {
  if (latest?.head !== head) {
    const keys = new Set(head.match(/"\w+"(?=\s*:)/g));
    const isConverted = keys.has('"schema_version"') && /"schema_version"\s*:\s*"ATIF/.test(head);
    latest = { head, keys, isConverted, hasRecordLine: /^\{./m.test(head) };
  }
  return latest;
}

/** Whether the head of a JSON file has one of the keys that `|` parts. */
export function hasKey(head: string, key: string): boolean {
  const { keys } = surveyOf(head);
  return key.split("|").some((name) => keys.has(`"${name}"`));
}

/** Whether a head has all these keys, and is not a log that was converted to ATIF, which keeps many of them. */
export function hasKeys(head: string, ...keys: string[]): boolean {
  return !surveyOf(head).isConverted && keys.every((key) => hasKey(head, key));
}

/** Whether some line opens an object and goes on, as a record of JSON Lines does. */
export function hasRecordLine(head: string): boolean {
  return surveyOf(head).hasRecordLine;
}

/** Whether most of a head is records. A program's other output may be mixed in, but a page that quotes some is no log. */
export function isMostlyRecords(head: string): boolean {
  const records = head.split("\n").filter((line) => /^\{ ?"/.test(line.slice(line.trimEnd().lastIndexOf("\r") + 1)));
  return records.length > 0 && records.reduce((sum, line) => sum + line.length, 0) >= head.length / 2;
}

/** Whether the head is JSON Lines, with a record that gives one of these types near its start. */
export function hasRecordOfType(head: string, types: string): boolean {
  return (
    hasRecordLine(head) &&
    new RegExp(`^\\{(?:[^{\\n]{0,300}, ?)?"type": ?"(?:${types})"`, "m").test(head) &&
    isMostlyRecords(head)
  );
}

/** Whether the first line is a whole object, as in JSON Lines. */
export function opensWithRecord(head: string): boolean {
  return isObject(parseEmbedded(head.trimStart().split("\n", 1)[0] ?? ""));
}

/** Whether a console's first mark is there, and is its own. A document that quotes a console has a fence before it. */
export function isUnquoted(head: string, markAt: number): boolean {
  return markAt !== -1 && !head.slice(0, markAt).includes("```");
}
