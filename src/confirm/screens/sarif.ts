import { readdir, stat } from "node:fs/promises";
import { basename, join, posix } from "node:path";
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
      if (found) results.push({ ...found, ...scanned });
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

/** The results for one of a run's files. Where a report covers several copies of it, a folder must name the run. */
export function resultsFor(report: SarifReport, path: string, names: ReadonlySet<string>): SarifResult[] {
  const file = `/${path.replace(/^\//, "")}`;
  const folderOf = (result: SarifResult): string => `/${result.path}`.slice(0, -file.length);
  const fitting = (report.results.get(basename(path)) ?? []).filter(
    (result) => `/${result.path}`.endsWith(file) || (path.startsWith("/") && path.endsWith(`/${result.path}`)),
  );
  if (report.isOwn || report.runName) return fitting;
  return fitting.filter((result) => {
    const folder = nameKey(folderOf(result)).split("/").filter(Boolean);
    const isNamed = folder.some((part, at) => names.has(part) || names.has(folder.slice(at, at + 2).join("/")));
    // A result with a snippet is kept, because the snippet is later checked against the run's code.
    return folder.length === 0 || isNamed || result.snippet !== undefined;
  });
}
