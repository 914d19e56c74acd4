import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { readSarif, type SarifResult, snippetIn } from "../confirm/screens/sarif.ts";
import { SageError } from "../io/errors.ts";
import { namesIn } from "../syntax/tokens.ts";
import { counted } from "../text/counted.ts";
import { flat } from "./likeness.ts";
import type { Repository } from "./repository.ts";

/** A line to ask about, as the user or a scanner gave it. */
export type Flaw = Pick<SarifResult, "path" | "line" | "endLine"> & Partial<SarifResult>;

/** A flaw's place in the repository. */
export interface Placed {
  /** It is null for the working tree. */
  revision: string | null;
  path: string;
  lines: string[];
  /** The flaw's first line, from 1. */
  line: number;
  /** The line that is followed, from 0. */
  at: number;
}

/** A longer region is a whole block, and only its first line says what it is. */
const MAX_REGION = 6;

export async function readFlaws(named: readonly string[], reports: readonly string[]): Promise<Flaw[]> {
  const flaws = named.map((given): Flaw => {
    const [, path, line, end] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?:?$/.exec(given) ?? [];
    if (!path || !Number(line)) throw new SageError(`"${given}" names no line; give FILE:LINE, such as src/app.ts:12`);
    return { path, line: Number(line), endLine: Number(end ?? line) };
  });
  for (const report of (await Promise.all(reports.map(readSarif))).flat())
    flaws.push(...[...report.results.values()].flat());
  return flaws;
}

/** Finds a flaw's line. A scanner's line number is used only in the revision that it can be from. */
export async function place(flaw: Flaw, repository: Repository, named: string | null): Promise<Placed> {
  const scanned = flaw.revision && (await repository.commitId(flaw.revision));
  const snippet = flaw.snippet?.trim();
  if (flaw.revision && !scanned && !named && !snippet)
    throw new SageError(`the report is of commit ${flaw.revision}, which this clone lacks; fetch it`);
  const revision = named ?? (scanned || null);
  for (const path of pathsOf(flaw, repository.top)) {
    const lines = await repository.lines(revision, path);
    if (!lines) continue;
    const first = snippet ? snippetIn(lines, snippet, flaw.line) : flaw.line - 1;
    const remedy = "scan again, or name the scanned commit with --revision";
    if (first === undefined) throw new SageError(`the code that the report quotes is not in ${path}; ${remedy}`);
    if (!snippet && !revision && flaw.time && (await repository.changedAt(path)) > flaw.time)
      throw new SageError(`${path} has changed since the scan, so the report's line may be another now; ${remedy}`);
    if (first >= lines.length)
      throw new SageError(`${path} has only ${counted(lines.length, "line")}; check the number, or give --revision`);
    const length = flaw.endLine - flaw.line + 1;
    const region = lines.slice(first, first + (length > 0 && length <= MAX_REGION ? length : 1));
    const sizes = region.map((text) => namesIn(text).length);
    const at = first + sizes.indexOf(Math.max(...sizes));
    if (!flat(lines[at])) throw new SageError("the line holds no code; name the line with the flaw");
    return { revision, path, lines, line: first + 1, at };
  }
  throw new SageError(
    `there is no such file in ${repository.top}${revision ? ` at ${revision.slice(0, 7)}` : ""}; check the path, or give --repo`,
  );
}

/** A path may be given from here or from the repository's top. A scanner may also have run in another checkout. */
function pathsOf({ path, rule }: Flaw, top: string): string[] {
  const here = relative(top, existsSync(path) ? realpathSync(path) : resolve(path));
  const parts = path
    .replaceAll("\\", "/")
    .split("/")
    .filter((part) => part !== ".");
  const ends = rule && parts[0] === "" ? parts.map((_, at) => parts.slice(at).join("/")) : [parts.join("/")];
  const paths = rule ? [...ends, here] : [here, ...ends];
  return paths.map((each) => each.replaceAll(sep, "/")).filter((each) => !/^(\.\.)?(\/|$)/.test(each));
}
