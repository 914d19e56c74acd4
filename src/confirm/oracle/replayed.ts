import type { History } from "../../history/history.ts";
import { END, type WriteId } from "../../history/line.ts";
import { bytesOf, contentOf, type Files, isExecutable, isInside, readEntry } from "../../sandbox/files.ts";
import type { OracleTask, Revision } from "./task.ts";

/** New files of these kinds are a run's notes and output, which no test reads. */
const BY_PRODUCT = /\.(log|out|txt|md|bak|orig|rej|diff|patch)$/;
const TEMPORARY = /^\/(tmp|var\/tmp|dev)\//;

/** Gives the repository after one write, or names a file that the log leaves partly unknown. */
export function replayedRevision(
  history: History,
  { folder, accept }: OracleTask,
  at: WriteId = END,
): Revision | { unknown: string } {
  if (!folder || !accept) return { unknown: "the repository" };
  const inRepository = relativeTo(history, folder);
  const [removed, written]: [Files, Files] = [{}, {}];
  const unknown = new Set<string>();
  const outside: string[] = [];
  for (const { weave, writes } of history.files.values()) {
    const last = writes.findLast(({ id, outcome }) => id <= at && outcome !== "refused");
    const logged = last?.path ?? weave.path;
    const path = inRepository(logged);
    if (!path && last && !TEMPORARY.test(logged)) outside.push(logged);
    if (!path) continue;
    const old = readEntry(folder, path);
    const { exists, complete, lines } = weave.snapshot(at);
    // The place that a file was moved from has no write of its own.
    if (!exists && old !== null && (last || (writes.length === 0 && !weave.exists))) removed[path] = null;
    if (!exists || !last || (old === null && !complete && BY_PRODUCT.test(path))) continue;
    const bytes = Buffer.from(lines.map(({ text }) => text).join("\n"));
    if (!complete) unknown.add(path);
    if (!complete || old === null || !bytesOf(old).equals(bytes)) written[path] = contentOf(bytes, isExecutable(old));
  }
  const revision = accept({ ...removed, ...written });
  const paths = Object.keys(revision.files);
  const gap = paths.find((path) => unknown.has(path)) ?? (paths.length === 0 ? outside[0] : undefined);
  return gap ? { unknown: gap } : revision;
}

/** Makes paths relative. If a log never names its repository's folder, a file that the base also has reveals it. */
function relativeTo(history: History, folder: string): (path: string) => string | undefined {
  const roots = [...history.files.keys()]
    .filter((path) => path.startsWith("/") && !TEMPORARY.test(path))
    .flatMap((path) => {
      const parts = path.split("/");
      const depth = parts.findIndex((_, at) => at > 0 && readEntry(folder, parts.slice(at).join("/")) !== null);
      return depth > 0 ? [`${parts.slice(0, depth).join("/")}/`] : [];
    });
  const isRooted = history.writes.some(({ path }) => !path.startsWith("/"));
  const root = isRooted ? undefined : roots[0];
  return (path) => [root && path.startsWith(root) ? path.slice(root.length) : path].find(isInside);
}
