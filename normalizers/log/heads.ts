import { isObject, parseEmbedded } from "../../src/io/json.ts";

/** Some thirty formats ask about the same head in turn, so the keys of the latest head are kept. */
let latest = { head: "", keys: new Set<string>() };

/** Tells whether the head of a JSON file has a key. Alternatives are separated by a vertical bar. */
export function hasKey(head: string, key: string): boolean {
  // A key that is quoted inside a string is not matched.
  if (latest.head !== head) latest = { head, keys: new Set(head.match(/"\w+"(?=\s*:)/g)) };
  return key.split("|").some((name) => latest.keys.has(`"${name}"`));
}

/** Tells whether a head has all these keys, and is not a log that was converted to ATIF, which keeps many of them. */
export function hasKeys(head: string, ...keys: string[]): boolean {
  const isConverted = hasKey(head, "schema_version") && /"schema_version"\s*:\s*"ATIF/.test(head);
  return !isConverted && keys.every((key) => hasKey(head, key));
}

/** Tells whether most of a head is records. Other output may be mixed in, but a page that quotes a few is not a log. */
export function isMostlyRecords(head: string): boolean {
  // A crash can leave a file padded with zero bytes.
  const written = head.includes("\0") ? head.replace(/\0{2,}/g, "") : head;
  const records = written.split("\n").filter((line) => /^\{ ?"/.test(line.slice(line.trimEnd().lastIndexOf("\r") + 1)));
  return records.length > 0 && records.reduce((sum, line) => sum + line.length, 0) >= written.length / 2;
}

/** Tells whether the head is JSON Lines, with a record that gives one of these types near its start. */
export function hasRecordOfType(head: string, types: string): boolean {
  const record = new RegExp(`^\\{(?:[^{\\n]{0,300}, ?)?"type": ?"(?:${types})"`, "m");
  return record.test(head) && isMostlyRecords(head);
}

/** Tells whether the first line is a whole object, as in JSON Lines. */
export function opensWithRecord(head: string): boolean {
  return isObject(parseEmbedded(head.trimStart().split("\n", 1)[0] ?? ""));
}

/** Tells whether a console log's first marker was found with no code fence before it, as a quoted log would have. */
export function isUnquoted(head: string, markAt: number): boolean {
  return markAt !== -1 && !head.slice(0, markAt).includes("```");
}
