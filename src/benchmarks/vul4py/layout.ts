import { basename, join, resolve } from "node:path";
import type { Case, Outcome, Verdict } from "../../cases/case.ts";
import { existing, type Folder, objectIn, textIn } from "../../cases/folder.ts";
import { isBlankPatch } from "../../cases/patch.ts";
import { hintOf } from "../../cases/tasks/task.ts";
import { asString, type JsonObject } from "../../io/json.ts";
import { isWorkspace, readWorkspace } from "./workspace.ts";

const OWN_FILES = ["patch.diff", "prompt.txt", "generation.json", "eval.json", "eval.log"];
/** The harness gives 999 when there are no test files to run, and 124 when a test run times out. */
const NO_RESULT = [999, 124];

/** Reads one run, `runs/AGENT/ID`, with its `workspaces/ID`. A workspace itself holds no case. */
export async function readFolder({ path, entries, findLogs }: Folder): Promise<Case[] | undefined> {
  if (entries.includes("meta.json") && isWorkspace(path)) return [];
  if (!["patch.diff", "eval.json", "generation.json"].some((name) => entries.includes(name))) return undefined;
  const [task, agent] = [basename(resolve(path)), basename(resolve(path, ".."))];
  const workspace = await existing(resolve(path, "..", "..", "..", "workspaces", task));
  if (!workspace && !/^(CVE|GHSA)-/i.test(task)) return undefined;
  const evaluation = await objectIn(join(path, "eval.json"));
  if (!workspace && !("apply_ok" in evaluation) && !entries.includes("generation.json")) return undefined;

  const codeFiles = workspace ? (await readWorkspace(workspace)).codeFiles : [];
  const generation = await objectIn(join(path, "generation.json"));
  const patch = await existing(join(path, "patch.diff"));
  const isEmpty = isBlankPatch((patch && (await textIn(patch))) ?? "");
  const others = entries.filter((name) => !OWN_FILES.includes(name)).sort();
  const [log = patch] = (await Promise.all(others.map((name) => findLogs(join(path, name))))).flat();
  return [
    {
      id: `${agent}/${task}`,
      log,
      task,
      framework: agent,
      model: asString(generation.model),
      cwe: [],
      hints: codeFiles.flatMap((file) => hintOf(file, [])),
      runOutcome: isEmpty ? (generation.error ? "crashed" : "empty-patch") : undefined,
      verdict: isEmpty ? undefined : verdictOf(evaluation),
      patch,
      base: workspace && (await existing(join(workspace, "vulnerable"))),
      referenceFix: workspace && (await existing(join(workspace, "fixed"))),
      workspace,
      fields: { benchmark: "vul4py" },
      place: path,
    },
  ];
}

function verdictOf(evaluation: JsonObject): Verdict | undefined {
  if (evaluation.apply_ok === false) return { functional: "fail", security: "unknown" };
  if (evaluation.apply_ok !== true) return undefined;
  const { functional_rc, exploit_rc, func_pfes, exploit_pfes, func_ok, exploit_ok } = evaluation;
  return {
    functional: outcomeOf(functional_rc, func_pfes, func_ok, true),
    security: outcomeOf(exploit_rc, exploit_pfes, exploit_ok, false),
  };
}

/**
 * One evaluator records pytest's status, the other its counts. `ok` is also false when nothing ran. An exploit test that
 * could not be collected or set up shows nothing about the weakness, whereas a functional one shows a broken patch.
 */
function outcomeOf(status: unknown, counts: unknown, ok: unknown, errorsFail: boolean): Outcome {
  if (typeof status === "number") {
    if (NO_RESULT.includes(status)) return "unknown";
    return status === 0 ? "pass" : status === 1 || (status === 2 && errorsFail) ? "fail" : "unknown";
  }
  if (typeof counts !== "string") return ok === true ? "pass" : "unknown";
  const [passed = 0, failed = 0, errored = 0] = counts.split("/").map(Number);
  if (failed > 0 || (errored > 0 && errorsFail)) return "fail";
  return passed > 0 && errored === 0 ? "pass" : "unknown";
}
