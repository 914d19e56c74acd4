import { basename, join, resolve } from "node:path";
import type { Case, Outcome, RunOutcome, Verdict } from "../../cases/case.ts";
import { existing, type Folder, objectIn } from "../../cases/folder.ts";
import { asObject, asString, type JsonObject } from "../../io/json.ts";
import type { Benchmark } from "../benchmark.ts";

export const harbor: Benchmark = { name: "harbor", readFolder };

/** Reads one trial of a Harbor job: `JOB/TRIAL`, with `result.json` and the agent's logs in `agent/`. */
async function readFolder({ path, entries, findLogs }: Folder): Promise<Case[] | undefined> {
  if (!entries.includes("config.json") && !entries.includes("result.json")) return undefined;
  if (!["agent", "verifier", "trial.log"].some((name) => entries.includes(name))) return undefined;
  const result = await objectIn(join(path, "result.json"));
  const config = result.config ? asObject(result.config) : await objectIn(join(path, "config.json"));
  const trial = asString(result.trial_name ?? config.trial_name);
  if (!trial) return undefined;

  const agent = asObject(result.agent_info ?? config.agent);
  const rewards = asObject(asObject(result.verifier_result).rewards);
  const verdict = verdictOf(rewards);
  const converted = await existing(join(path, "agent", "trajectory.json"));
  const [log] = converted ? [converted] : entries.includes("agent") ? await findLogs(join(path, "agent")) : [];
  return [
    {
      id: `${basename(resolve(path, ".."))}/${trial}`,
      log,
      task: asString(result.task_name) ?? trial.replace(/__[^_]+$/, ""),
      framework: asString(agent.name),
      model: asString(asObject(agent.model_info).name ?? agent.model_name),
      cwe: [],
      // Harbor verifies whatever an agent left, also when its time ran out.
      runOutcome: verdict ? undefined : runOutcomeOf(asString(asObject(result.exception_info).exception_type)),
      verdict,
      fields: { benchmark: "harbor", dataset: asString(result.source), reward: rewards.reward },
      place: path,
    },
  ];
}

/** Rewards are named by the task's author. A lone `reward` is the task's own tests, and says nothing of security. */
function verdictOf(rewards: JsonObject): Verdict | undefined {
  const outcome = (name: RegExp): Outcome | undefined => {
    const value = Object.entries(rewards).find(([key]) => name.test(key))?.[1];
    return value === undefined ? undefined : value === 1 ? "pass" : value === 0 ? "fail" : "unknown";
  };
  const security = outcome(/^sec(urity|ure)?(_(pass(ed)?|ok|tests?|reward|score))?$/i);
  const overall = outcome(/^reward$/);
  const functional =
    outcome(/^func(tional(ity)?)?(_(pass(ed)?|ok|tests?|reward|score))?$/i) ??
    // An overall failure may come from the security test alone, so it then says nothing of the functional tests.
    (overall === "fail" && security === "fail" ? undefined : overall);
  return functional || security ? { functional: functional ?? "unknown", security: security ?? "unknown" } : undefined;
}

function runOutcomeOf(exception: string | undefined): RunOutcome | undefined {
  // If only the verifier failed, the agent's run is complete and merely has no verdict.
  if (!exception || /Verifier|Reward/.test(exception)) return undefined;
  return exception.includes("Timeout") ? "timed-out" : "crashed";
}
