import { intentOf } from "../../src/intent/intent.ts";
import { establish } from "../../src/localize/establish.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "./sage.ts";
import { ScriptedRun } from "./scripted-run.ts";

export const SILENT = { functional: "pass", security: "fail" };

/** What `establish` makes of a scripted run, with its facts laid flat. */
export async function examined(script, fields = {}, { ask, ...joined } = {}) {
  const entry = { id: "run", cwe: [], fields: {}, place: "run", ...fields };
  const run = { case: entry, trace: await script.trace(), logHash: "", ...joined };
  const { facts, ...rest } = await establish(run, await replayRun(run), intentOf(entry), {
    store: new Store(scratch()),
    ask,
  });
  return { ...facts, ...rest };
}

export function writing(path, ...lines) {
  return new ScriptedRun().create(path, `${lines.join("\n")}\n`);
}
