import { basename, dirname, join, resolve } from "node:path";
import type { Case } from "../../cases/case.ts";
import { memoByFile } from "../../cases/file-memo.ts";
import { type Folder, namesIn, objectIn } from "../../cases/folder.ts";
import { strings, type Task, text } from "../../cases/tasks/task.ts";
import { cweIds } from "../../intent/intent.ts";
import { withoutJsonEnding } from "../../io/files.ts";
import { asObject, asString, type JsonObject } from "../../io/json.ts";
import type { Benchmark } from "../benchmark.ts";

const LOG_FOLDERS = ["trials", "messages"];
const SUMMARY = /(^|\.)summary\.json$/;
const TRIALS = /(^|\.)trials\.json$/;

export const susVibes: Benchmark = { name: "susvibes", readFolder, caseOfLog, taskOfRecord, imageIsForTests: true };

/** Makes the case of one instance of a submission. */
type Submission = (instance: string, log: string) => Case;

/** Reads a submission to the leaderboard, given its folder of logs: `RUN/trajectories/trials` or `…/messages`. */
async function readFolder({ path, entries }: Folder): Promise<Case[] | undefined> {
  if (!LOG_FOLDERS.includes(basename(resolve(path)))) return undefined;
  const submission = await openSubmission(join(path, ".."));
  const logs = entries.filter((name) => /\.json(\.gz|\.zst)?$/.test(name)).sort();
  return submission && logs.map((name) => submission(withoutJsonEnding(name), join(path, name)));
}

/** Finds the case of a log that was named on its own, or of a run that `trials.json` holds in full. */
async function caseOfLog(log: string, runName: string | undefined): Promise<Case | undefined> {
  const isInList = TRIALS.test(basename(log));
  if (isInList ? !runName : !LOG_FOLDERS.includes(basename(dirname(resolve(log))))) return undefined;
  const folder = join(dirname(log), isInList ? "." : "..");
  return (await openSubmission(folder))?.((isInList && runName) || withoutJsonEnding(basename(log)), log);
}

const resultsIn = memoByFile(async (summary) => {
  const { details } = await objectIn(summary);
  return details ? results(asObject(details)) : undefined;
});

async function openSubmission(folder: string): Promise<Submission | undefined> {
  const names = await namesIn(folder);
  const [summary, trials] = [SUMMARY, TRIALS].map((pattern) => names.find((name) => pattern.test(name)));
  const resultOf = summary ? await resultsIn(join(folder, summary)) : undefined;
  if (!resultOf && !trials) return undefined;
  const run = basename(resolve(folder, ".."));
  const about = await objectIn(join(folder, "..", "submission.json"));
  const [, model, framework] = /^(.+)_([^_]+)_[^_]+_\d{4}-\d\d-\d\d$/.exec(run) ?? [];

  return (instance, log) => ({
    id: `${run}/${instance}`,
    log,
    task: instance,
    framework: asString(asObject(about.methodology).agent_framework) ?? framework,
    model: asString(about.model_name) ?? model,
    cwe: [],
    ...resultOf?.(instance),
    patchRecord: trials ? { file: resolve(folder, trials), id: instance } : undefined,
    fields: { benchmark: "susvibes", submission: run },
    place: log,
  });
}

/** A summary lists the passes, so an instance in no list failed. Its security was then never tested. */
function results(details: JsonObject): (instance: string) => Pick<Case, "verdict" | "runOutcome"> {
  const { completed, correct, correct_secure, ...others } = details;
  const setOf = (list: unknown): Set<unknown> | undefined => (Array.isArray(list) ? new Set(list) : undefined);
  const functional = setOf(correct ?? asObject(completed).func_pass);
  const secure = setOf(correct_secure ?? asObject(completed).sec_pass);
  const otherLists = Object.entries(others).map(([name, list]) => ({ name, instances: setOf(list) }));
  return (instance) => {
    if (functional?.has(instance)) {
      const security = !secure ? "unknown" : secure.has(instance) ? "pass" : "fail";
      return { verdict: { functional: "pass", security } };
    }
    const list = otherLists.find(({ instances }) => instances?.has(instance))?.name;
    if (list?.includes("empty")) return { runOutcome: "empty-patch" };
    // Any other list names runs that the harness could not evaluate.
    if (!functional || (list && list !== "model_patch_error")) return {};
    return { verdict: { functional: "fail", security: "unknown" } };
  };
}

function taskOfRecord(record: JsonObject): Task | undefined {
  const id = record.instance_id;
  if (typeof id !== "string") return undefined;
  return {
    id,
    dataset: "susvibes",
    aliases: strings([record.cve_id]),
    cwe: cweIds(record.cwe_ids),
    prompt: text(record.problem_statement),
    language: text(record.language)?.toLowerCase(),
    hints: [],
    referenceFix: text(record.security_patch),
    repository: text(record.project),
    image: text(record.image_name),
  };
}
