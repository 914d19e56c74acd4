import { createHash } from "node:crypto";
import { isObject } from "./json.ts";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The key of a piece of work: the same for equal values, whatever the order of their fields. */
export function contentKey(value: unknown): string {
  return sha256(JSON.stringify(value, (_, item: unknown) => (isObject(item) ? sortFields(item) : item)));
}

function sortFields(value: object): object {
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
