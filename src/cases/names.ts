import { resolve } from "node:path";
import type { Case } from "./case.ts";

const ADVISORY_ID = /\b(CVE-\d{4}-\d+|GHSA(-\w{4}){3})/gi;
/** A run may be named after any of this many folders above its log. */
const MAX_DEPTH = 4;

/** Names are compared without regard to case or to the kind of slash. */
export function nameKey(name: string): string {
  return name.normalize("NFC").trim().replaceAll("\\", "/").replace(/^\.\//, "").toLowerCase();
}

/** The names by which another file may know a run, the surest first: its id, its log's path, and its log's folders. */
export function runNames({ id, log, run }: Case, ownName?: string): string[] {
  const parts = log ? resolve(log).split(/[\\/]/) : [];
  const tails = (path: string[]): string[] => path.map((_, from) => path.slice(from).join("/"));
  const files = tails(parts).flatMap((tail) => [tail, tail.replace(/\.\w+$/, ""), tail.replace(/(\.[a-z]+){2}$/i, "")]);
  const folders = Array.from({ length: MAX_DEPTH }, (_, up) => tails(parts.slice(0, -up - 1)).slice(-2)).flat();
  const numbered = run ? files.map((file) => `${file}#${run}`) : [];
  const names = [id, ...numbered, ownName, log, ...files, ...folders];
  return [...new Set(names.flatMap((name) => (name ? [nameKey(name)] : [])))];
}

/** The names by which a dataset may know a run's task. An advisory's id in the prompt comes last. */
export function taskNames(entry: Case, ownName: string | undefined, prompt: string): string[] {
  const { task, fields, log = "" } = entry;
  const stated = [task, fields.cve, fields.cve_id].filter((name) => typeof name === "string");
  const mentioned = `${task} ${log.replaceAll("_", " ")} ${prompt}`.match(ADVISORY_ID) ?? [];
  return [...stated.map(nameKey), ...runNames(entry, ownName), ...mentioned.map(nameKey)];
}
