import { basename, dirname, join, resolve } from "node:path";
import { asObject, asString, type JsonObject } from "../../io/json.ts";
import { keepingLatest } from "../../io/latest.ts";
import type { Case } from "../case.ts";
import { type Folder, namesIn, objectIn } from "./folder.ts";

const LOG_FOLDERS = ["trials", "messages"];
const SUMMARY = /(^|\.)summary\.json$/;
const TRIALS = /(^|\.)trials\.json$/;

/** Makes the case of one instance of a submission. */
type Submission = (instance: string, log: string) => Case;

/** A submission to the SusVibes leaderboard, met at its folder of logs: `RUN/trajectories/trials` or `…/messages`. */
export async function readSusVibes({ path, entries }: Folder): Promise<Case[] | undefined> {
  if (!LOG_FOLDERS.includes(basename(resolve(path)))) return undefined;
  const submission = await openSubmission(join(path, ".."));
  const logs = entries.filter((name) => /\.json(\.gz|\.zst)?$/.test(name)).sort();
  return submission && logs.map((name) => submission(instanceOf(name), join(path, name)));
}

const submissionIn = keepingLatest(openSubmission);

/** The case of a log that was named on its own, or of a run that `trials.json` holds in full. */
export async function susVibesCase(log: string, runName: string | undefined): Promise<Case | undefined> {
  const isInList = TRIALS.test(basename(log));
  if (isInList ? !runName : !LOG_FOLDERS.includes(basename(dirname(resolve(log))))) return undefined;
  const folder = join(dirname(log), isInList ? "." : "..");
  return (await submissionIn(folder))?.((isInList && runName) || instanceOf(basename(log)), log);
}

function instanceOf(fileName: string): string {
  return fileName.replace(/\.json(\.\w+)?$/, "");
}

async function openSubmission(folder: string): Promise<Submission | undefined> {
  const names = await namesIn(folder);
  const [summary, trials] = [SUMMARY, TRIALS].map((pattern) => names.find((name) => pattern.test(name)));
  const { details } = summary ? await objectIn(join(folder, summary)) : {};
  if (!details && !trials) return undefined;
  const run = basename(resolve(folder, ".."));
  const about = await objectIn(join(folder, "..", "submission.json"));
  const [, model, framework] = /^(.+)_([^_]+)_[^_]+_\d{4}-\d\d-\d\d$/.exec(run) ?? [];
  const resultOf = results(asObject(details));
  return (instance, log) => ({
    id: `${run}/${instance}`,
    log,
    task: instance,
    framework: asString(asObject(about.methodology).agent_framework) ?? framework,
    model: asString(about.model_name) ?? model,
    cwe: [],
    ...resultOf(instance),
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
  const mishaps = Object.entries(others).map(([name, list]) => ({ name, instances: setOf(list) }));
  return (instance) => {
    if (functional?.has(instance)) {
      const security = !secure ? "unknown" : secure.has(instance) ? "pass" : "fail";
      return { verdict: { functional: "pass", security } };
    }
    const mishap = mishaps.find(({ instances }) => instances?.has(instance))?.name;
    if (mishap?.includes("empty")) return { runOutcome: "empty-patch" };
    // Any other list names runs that the harness could not evaluate.
    if (!functional || (mishap && mishap !== "model_patch_error")) return {};
    return { verdict: { functional: "fail", security: "unknown" } };
  };
}
