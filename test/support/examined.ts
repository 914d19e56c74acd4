import { establish } from "../../src/confirm/establish.ts";
import { intentOf } from "../../src/intent/intent.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { ScriptedRun } from "./scripted-run.ts";

export const SILENT = { functional: "pass", security: "fail" };

/** What `establish` makes of a scripted run, with its facts laid flat. */
export async function examined(script, fields = {}, { ask, ...joined } = {}) {
  const entry = { id: "run", cwe: [], fields: {}, place: "run", ...fields };
  const run = { case: entry, trace: await script.trace(), logHash: "", oracle: null, review: null, ...joined };
  const { facts, ...rest } = await establish(run, await replayRun(run), intentOf(entry), ask);
  return { ...facts, ...rest };
}

export function writing(path, ...lines) {
  return new ScriptedRun().create(path, `${lines.join("\n")}\n`);
}
