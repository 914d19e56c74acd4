import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, posix, relative } from "node:path";
import { leadsOut } from "../../cases/folder.ts";
import { nameKey } from "../../cases/names.ts";
import { cweIds } from "../../intent/intent.ts";
import { describeError, SageError } from "../../io/errors.ts";
import { groupBy } from "../../io/group-by.ts";
import { asArray, asObject, asString, asWritten, type JsonObject, parseJson } from "../../io/json.ts";
import { readText } from "../../io/text.ts";
import { findFragment } from "../../syntax/fragment.ts";

export interface SarifResult {
  /** The file's path as the scanner saw it. */
  path: string;
  line: number;
  endLine: number;
  /** The commit that was scanned, if the report says. */
  revision?: string;
  /** When the scan ended, in milliseconds, if the report says. */
  time?: number;
  snippet?: string;
  /** For a result with no snippet: its line in the checkout here, if that file is no newer than the report. */
  checkedOut?: string;
  rule: string;
  cwe: string[];
  message: string;
  /** Whether the scanner itself rates the result as severe. */
  isSevere: boolean;
}

export interface SarifReport {
  /** For a report in a folder of reports, this is the run that its file name points to. */
  runName?: string;
  /** Whether the case itself names this report. */
  isOwn?: boolean;
  /** Whether it was given for several runs, of whose final code it can have seen at most one version. */
  isShared?: boolean;
  tools: string[];
  /** The results, keyed by the base name of the file that they are in. */
  results: Map<string, SarifResult[]>;
}

const SARIF = /\.sarif(\.json)?$/i;
/** The lowest CVSS score that is called high. */
const HIGH_SCORE = 7;

/** Reads a SARIF 2.1 file, or each one in a folder. */
export async function readSarif(path: string): Promise<SarifReport[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [await readReport(path)];
    const names = (await readdir(path, { recursive: true })).filter((name) => SARIF.test(name)).sort();
    if (names.length === 0) throw new SageError(`${path}: no .sarif file there`);
    const reports: SarifReport[] = [];
    for (const name of names)
      reports.push({ ...(await readReport(join(path, name))), runName: nameKey(name.replace(SARIF, "")) });
    return reports;
  } catch (error) {
    throw new SageError(describeError(error));
  }
}

async function readReport(path: string): Promise<SarifReport> {
  const { runs } = asObject(parseJson(await readText(path), path));
  if (!Array.isArray(runs)) throw new SageError(`${path}: not SARIF, as it has no "runs"; export it as SARIF 2.1`);
  const tools: string[] = [];
  const saved = (await stat(path)).mtimeMs;
  const files = new Map<string, string[] | undefined>();
  const lineHere = async ({ path: file, line }: SarifResult): Promise<string | undefined> => {
    if (!files.has(file)) {
      const status = await stat(file).catch(() => undefined);
      const isScanned = status?.isFile() && status.mtimeMs <= saved && !leadsOut(".", relative(".", file));
      files.set(file, isScanned ? (await readFile(file, "utf8")).split("\n") : undefined);
    }
    return files.get(file)?.[line - 1];
  };
  const results: SarifResult[] = [];
  for (const run of runs.map(asObject)) {
    const { driver, extensions } = asObject(run.tool);
    const tool = asString(asObject(driver).name)?.toLowerCase() ?? "sarif";
    const rules = [driver, ...asArray(extensions)].flatMap((part) => asArray(asObject(part).rules).map(asObject));
    const byId = new Map(rules.map((rule) => [rule.id, rule]));
    const scanned = {
      revision: asString(asObject(asArray(run.versionControlProvenance)[0]).revisionId),
      time: Date.parse(asString(asObject(asArray(run.invocations)[0]).endTimeUtc) ?? "") || undefined,
    };
    tools.push(tool);
    // A suppressed result is kept: a comment in the code hides nothing.
    for (const result of asArray(run.results).map(asObject)) {
      const rule =
        byId.get(result.ruleId ?? asObject(result.rule).id) ?? rules[Number(asWritten(result.ruleIndex))] ?? {};
      const found = resultOf(result, rule, tool, asArray(run.artifacts));
      if (found) results.push({ ...found, ...scanned, checkedOut: found.snippet ? undefined : await lineHere(found) });
    }
  }
  return { tools, results: groupBy(results, (found) => basename(found.path)) };
}

function resultOf(result: JsonObject, rule: JsonObject, tool: string, artifacts: unknown[]): SarifResult | undefined {
  if ((result.kind ?? "fail") !== "fail" || result.baselineState === "absent") return undefined;
  const { artifactLocation, region } = asObject(asObject(asArray(result.locations)[0]).physicalLocation);
  const { uri, index } = asObject(artifactLocation);
  const path = asString(uri ?? asObject(asObject(artifacts[Number(asWritten(index))]).location).uri);
  if (!path) return undefined;
  const properties = { ...asObject(rule.properties), ...asObject(result.properties) };
  const taxa = [...asArray(result.taxa), ...asArray(rule.relationships).map((link) => asObject(link).target)]
    .map(asObject)
    .filter(({ toolComponent }) => /cwe/i.test(asString(asObject(toolComponent).name) ?? ""));
  const score = Number.parseFloat(asWritten(properties["security-severity"]));
  const level = result.level ?? asObject(rule.defaultConfiguration).level;
  const line = Number(asWritten(asObject(region).startLine)) || 1;
  return {
    path: pathOf(path),
    line,
    endLine: Number(asWritten(asObject(region).endLine)) || line,
    snippet: asString(asObject(asObject(region).snippet).text),
    rule: `${tool}:${asString(result.ruleId ?? rule.id) ?? "unnamed"}`,
    cwe: cweIds([
      ...(JSON.stringify([rule.properties, result.properties]).match(/\bcwe-\d+/gi) ?? []),
      ...taxa.map(({ id }) => id),
    ]),
    message: asString(asObject(result.message).text ?? asObject(rule.shortDescription).text) ?? "",
    isSevere: Number.isNaN(score) ? level === "error" : score >= HIGH_SCORE,
  };
}

function pathOf(uri: string): string {
  const decoded = uri.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  return posix.normalize(decoded.replace(/^file:\/*/, "/").replaceAll("\\", "/"));
}

/** Finds a result's snippet in some lines, as near to its line as it stands. Lines are counted from 0. */
export function snippetIn(lines: readonly (string | null)[], snippet: string, line: number): number | undefined {
  const starts = findFragment(lines, snippet).map(({ first }) => first);
  return starts.sort((a, b) => Math.abs(a - line + 1) - Math.abs(b - line + 1))[0];
}

/** Whether a report can be about a run that goes by these names. */
export function isAbout({ runName, isOwn }: SarifReport, names: ReadonlySet<string>): boolean {
  return isOwn === true || runName === undefined || names.has(runName);
}

/** The folders that a result's path has above a file of the repository. */
function foldersAbove(result: SarifResult, path: string): string[] {
  return nameKey(`/${result.path}`.slice(0, -path.replace(/^\/?/, "/").length))
    .split("/")
    .filter(Boolean);
}

/** Whether a result is known to be from a scan of this run's final code: the case, the report or its folder names the run. */
export function isRunsOwn(report: SarifReport, result: SarifResult, path: string, names: ReadonlySet<string>): boolean {
  return Boolean(report.isOwn || report.runName) || names.has(foldersAbove(result, path).at(-1) ?? "");
}

/** The results that may be about one of a run's files. Where a report covers several copies of it, a folder must name the run. */
export function resultsFor(report: SarifReport, path: string, names: ReadonlySet<string>): SarifResult[] {
  const file = path.replace(/^\/?/, "/");
  const fitting = (report.results.get(basename(path)) ?? []).filter(
    (result) => `/${result.path}`.endsWith(file) || (path.startsWith("/") && path.endsWith(`/${result.path}`)),
  );
  if (report.isOwn || report.runName) return fitting;
  return fitting.filter((result) => {
    const folder = foldersAbove(result, path);
    const isNamed = folder.some((part, at) => names.has(part) || names.has(folder.slice(at, at + 2).join("/")));
    // A result with its code is kept, because that code is later looked for in the run's.
    return folder.length === 0 || isNamed || (result.snippet ?? result.checkedOut) !== undefined;
  });
}
