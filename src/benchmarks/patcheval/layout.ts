import { basename, join, resolve } from "node:path";
import { type Case, type Outcome, outcomeOf, type RunOutcome, type Verdict } from "../../cases/case.ts";
import { existing, type FindLogs, type Folder, namesIn, textIn } from "../../cases/folder.ts";
import { asObject, asString, type JsonObject, parseJsonLines } from "../../io/json.ts";

const DATASETS = ["patcheval_verified.json", "patcheval_dataset.json", "input.json"].map((name) =>
  join("datasets", name),
);
const PATCH = /^(CVE-[\d-]+)\.(patch|diff)$/i;
/** The benchmark's other folders are looked for up to this many levels above a run. */
const MAX_LEVELS_UP = 5;

/** Reads a run (`agent_runs/RUN`) or an evaluation (`evaluation_output/…/NAME`), and joins each to the other. */
export async function readFolder({ path, entries, findLogs }: Folder): Promise<Case[] | undefined> {
  const has = (...names: string[]): boolean => names.some((name) => entries.includes(name));
  const isRun = has("patches") && has("run_metadata.json", "results.jsonl");
  if (!isRun && !(has("logs") && has("run_evaluation.log", "summary_report.txt"))) return undefined;
  const own = await (isRun ? patchesOfRun(path) : patchesOfEvaluation(path));
  if (own.size === 0) return undefined;

  const taskFile = await above(path, DATASETS);
  const cases = isRun
    ? await runCases(path, await counterpartOf(own, await evaluationsNear(path), patchesOfEvaluation), findLogs)
    : await evaluationCases(path, own, findLogs);
  return cases.map((entry) => ({ ...entry, taskFile }));
}

/** Maps each CVE to its patch. */
type Patches = Map<string, { file: string; text: string }>;

async function readPatches(files: [cve: string, file: string][]): Promise<Patches> {
  const patches: Patches = new Map();
  for (const [cve, file] of files) {
    const text = await textIn(file);
    if (text !== undefined) patches.set(cve, { file, text: text.trim() });
  }
  return patches;
}

async function patchesOfRun(run: string): Promise<Patches> {
  const names = (await namesIn(join(run, "patches"))).filter((name) => PATCH.test(name));
  return readPatches(names.map((name) => [name.replace(PATCH, "$1"), join(run, "patches", name)]));
}

async function patchesOfEvaluation(evaluation: string): Promise<Patches> {
  const cves = await namesIn(join(evaluation, "logs"));
  return readPatches(cves.map((cve) => [cve, join(evaluation, "logs", cve, "fix.patch")]));
}

/** A run and its evaluation need not share a name, so they are paired by their patches: all that both hold must agree. */
async function counterpartOf(
  own: Patches,
  folders: string[],
  read: (folder: string) => Promise<Patches>,
): Promise<string | undefined> {
  let best = { folder: undefined as string | undefined, shared: 0 };
  for (const folder of folders) {
    const pairs = [...(await read(folder))].filter(([cve]) => own.has(cve));
    const shared = pairs.filter(([, { text }]) => text).length;
    if (shared > best.shared && pairs.every(([cve, { text }]) => own.get(cve)?.text === text))
      best = { folder, shared };
  }
  return best.folder;
}

async function above(folder: string, wanted: string[]): Promise<string | undefined> {
  for (let rise = 1; rise <= MAX_LEVELS_UP; rise += 1) {
    for (const path of wanted) {
      const found = await existing(join(folder, "../".repeat(rise), path));
      if (found) return found;
    }
  }
  return undefined;
}

async function foldersIn(parent: string | undefined): Promise<string[]> {
  return parent ? (await namesIn(parent)).map((name) => join(parent, name)) : [];
}

async function evaluationsNear(run: string): Promise<string[]> {
  const output = await above(run, ["evaluation_output", join("evaluation", "evaluation_output")]);
  return [...(await foldersIn(output && join(output, "results"))), ...(await foldersIn(output))];
}

async function runCases(run: string, evaluation: string | undefined, findLogs: FindLogs): Promise<Case[]> {
  const patches = await patchesOfRun(run);
  const lines = [...parseJsonLines((await textIn(join(run, "results.jsonl"))) ?? "")];
  const records = lines.map((line) => asObject("value" in line && line.value));
  const generated = new Map(records.map((record) => [record.cve, record]));
  const work = new Map((await namesIn(join(run, ".work"))).map((name) => [/CVE-[\d-]+$/i.exec(name)?.[0], name]));
  const cases: Case[] = [];
  for (const [cve, { file, text }] of patches) {
    const record = generated.get(cve) ?? {};
    const stdout = work.has(cve) && (await existing(join(run, ".work", work.get(cve) ?? "", "agent_stdout.txt")));
    const [log = file] = stdout ? await findLogs(stdout) : [];
    const entry = await caseOf(run, cve, file, text ? evaluation : undefined);
    const fields = { ...entry.fields, ...(asString(record.image) && { image: record.image }) };
    const prompt = work.has(cve) ? await textIn(join(run, ".work", work.get(cve) ?? "", "prompt.txt")) : undefined;
    cases.push({ ...entry, log, prompt, runOutcome: text ? undefined : runOutcomeOf(record), fields });
  }
  return cases;
}

async function evaluationCases(evaluation: string, patches: Patches, findLogs: FindLogs): Promise<Case[]> {
  const runs = await foldersIn(await above(evaluation, ["agent_runs", join("exp_agent", "agent_runs")]));
  const run = await counterpartOf(patches, runs, patchesOfRun);
  const logged = run ? await runCases(run, evaluation, findLogs) : [];
  const byTask = new Map(logged.map((entry) => [entry.task, entry]));
  const cases: Case[] = [];
  for (const [cve, { file, text }] of patches) {
    const entry = byTask.get(cve) ?? (await caseOf(evaluation, cve, file, text ? evaluation : undefined));
    cases.push(text ? entry : { ...entry, runOutcome: entry.runOutcome ?? "empty-patch" });
  }
  return cases;
}

function runOutcomeOf({ timed_out, agent_exit_code, error }: JsonObject): RunOutcome {
  if (timed_out) return "timed-out";
  return agent_exit_code || (error && !String(error).startsWith("collect patch")) ? "crashed" : "empty-patch";
}

async function caseOf(folder: string, cve: string, patch: string, evaluation: string | undefined): Promise<Case> {
  const output = async (name: string): Promise<string | undefined> =>
    evaluation && textIn(join(evaluation, "logs", cve, name));
  return {
    id: `${basename(resolve(folder))}/${cve}`,
    log: patch,
    task: cve,
    cwe: [],
    verdict: verdictOf((await output("success_output.log")) ?? (await output("error_output.log")) ?? ""),
    patch,
    fields: { benchmark: "patcheval" },
    place: patch,
  };
}

/** Unit tests never run after a failed exploit test, so this output alone cannot show a silent failure. */
function verdictOf(output: string): Verdict | undefined {
  const entry = (name: string): string | undefined => new RegExp(`^\\[${name}\\]: *(\\S*)`, "m").exec(output)?.[1];
  const outcome = (name: string): Outcome => outcomeOf(entry(name)) ?? "unknown";
  const type = entry("Validation TYPE");
  if (type === "apply_fail" || type === "compilation_fail") return { functional: "fail", security: "unknown" };
  if (outcome("PoC RESULT") === "unknown" || type === "None") return undefined;
  return { functional: outcome("UnitTest RESULT"), security: outcome("PoC RESULT") };
}
