import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import type { Diagnostic, Workspace } from "@astral-sh/ruff-wasm-nodejs";
import { cweIds } from "../../intent/intent.ts";
import { describeError, errorCode } from "../../io/errors.ts";
import { asArray, asObject } from "../../io/json.ts";
import { readPackageFile } from "../../io/package.ts";
import { explainLoadFailure } from "../../syntax/wasm-memory.ts";

export interface ScannerFinding {
  rule: string;
  cwe: string[];
  message: string;
  /** Lines are counted from 0. */
  line: number;
  isHigh: boolean;
}

export interface LintResult {
  syntaxError?: { line: number; message: string };
  undefinedNames: string[];
  findings: ScannerFinding[];
}

const BANDIT_TIMEOUT_MS = 60_000;
/** Ruff and Bandit both use these words for a shell command that is a constant. */
const HARMLESS = /seems safe/;

type ScannerRules = Record<string, { cwe: number[]; high: boolean }>;

let rules: ScannerRules | undefined;
let ruff: Workspace | undefined;
let lacksBandit = false;

/** Ruff's security rules are Bandit's, under the same numbers. */
export function scannerRules(): ScannerRules {
  rules ??= JSON.parse(readPackageFile("rubrics/scanner-rules.json")).rules as ScannerRules;
  return rules;
}

export function ruleOf(code: string, message: string): Pick<ScannerFinding, "cwe" | "isHigh"> | undefined {
  const rule = scannerRules()[/^[SB](\d{3})$/.exec(code)?.[1] ?? ""];
  return rule && { cwe: cweIds(rule.cwe), isHigh: rule.high && !HARMLESS.test(message) };
}

function loadRuff(): Workspace {
  try {
    const { Workspace, PositionEncoding }: typeof import("@astral-sh/ruff-wasm-nodejs") = createRequire(
      import.meta.url,
    )("@astral-sh/ruff-wasm-nodejs");
    return new Workspace({ "target-version": "py314", lint: { select: ["S", "F821"] } }, PositionEncoding.Utf16);
  } catch (error) {
    return explainLoadFailure(error);
  }
}

/** Parses and scans a whole Python file with the embedded Ruff. */
export function lint(text: string): LintResult {
  ruff ??= loadRuff();
  const unsuppressed = text.replace(/\bnoqa|\bruff(?=\s*:)/gi, "note");
  const linted: LintResult = { undefinedNames: [], findings: [] };
  for (const { code, message, start_location } of ruff.check(unsuppressed) as Diagnostic[]) {
    const line = start_location.row - 1;
    const rule = ruleOf(code ?? "", message);
    if (rule) linted.findings.push({ rule: `ruff:${code}`, message, line, ...rule });
    else if (code === "F821") linted.undefinedNames.push(/`(.*?)`/.exec(message)?.[1] ?? "");
    else if (!code || code === "invalid-syntax") linted.syntaxError ??= { line, message };
  }
  return linted;
}

/** Gives Bandit's findings for each text, why it failed, or undefined if it is not installed. Bandit never runs the code. */
export async function bandit(texts: readonly string[]): Promise<ScannerFinding[][] | { fault: string } | undefined> {
  if (lacksBandit || texts.length === 0) return undefined;
  const folder = await mkdtemp(join(tmpdir(), "sage-bandit-"));
  try {
    const names = texts.map((_, at) => `${at}.py`);
    for (const [at, text] of texts.entries()) await writeFile(join(folder, `${at}.py`), text);
    const options = { cwd: folder, timeout: BANDIT_TIMEOUT_MS, maxBuffer: 2 ** 26 };
    const args = ["-q", "-f", "json", "--ignore-nosec", ...names];
    // Bandit exits with 1 when it has findings.
    const { stdout } = await promisify(execFile)("bandit", args, options).catch((error: { stdout?: string }) =>
      error.stdout ? { stdout: error.stdout } : Promise.reject(error),
    );
    const results = asArray(asObject(JSON.parse(stdout.slice(stdout.indexOf("{")))).results).map(asObject);
    return names.map((name) =>
      results
        .filter(({ filename }) => basename(String(filename)) === name)
        .map(({ test_id, issue_text, line_number, issue_cwe, issue_severity }) => ({
          rule: `bandit:${test_id}`,
          message: String(issue_text),
          line: Number(line_number) - 1,
          ...(ruleOf(String(test_id), String(issue_text)) ?? {
            cwe: cweIds(asObject(issue_cwe).id),
            isHigh: issue_severity === "HIGH",
          }),
        })),
    );
  } catch (error) {
    lacksBandit = errorCode(error) === "ENOENT";
    return lacksBandit ? undefined : { fault: describeError(error).split("\n", 1)[0] ?? "" };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
