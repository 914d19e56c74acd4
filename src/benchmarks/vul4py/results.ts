import { dirname, join } from "node:path";
import { objectIn } from "../../cases/folder.ts";
import { passes, type TestRun } from "../../confirm/oracle/test-run.ts";
import { groupBy } from "../../io/group-by.ts";
import type { JsonObject } from "../../io/json.ts";
import type { Scoreboard, ScoreboardContext, TestedPatch } from "../benchmark.ts";

const NO_TEST_FILES = 999;
const TIMED_OUT = 124;
const YES = /^(true|yes|y|1|correct)$/i;
const NO = /^(false|no|n|0|incorrect)$/i;

export function scoreboard({ write, labelsOf }: ScoreboardContext): Scoreboard {
  const scored: Scored[] = [];
  return {
    async add(tested, run) {
      const { id, task, patch, fields } = tested.case;
      const record = evalRecord(run, task ?? id, tested);
      const generation = patch ? await objectIn(join(dirname(patch), "generation.json")) : {};
      scored.push({ record, generation: { ...fields, ...generation }, correct: isCorrect(labelsOf(id)) });
      // A result that the harness wrote must not give way to a fault of this machine.
      if (!tested.isFault) write([run, record.vuln_id, "eval.json"], record);
    },
    finish() {
      const approaches = approachesOf(scored);
      write(["approaches.json"], approaches);
      const unlabelled = approaches.reduce((sum, row) => sum + row.unlabelled, 0);
      const note = `Only people's labels count as correct. Plausible patches with none: ${unlabelled} (see docs/confirm.md).`;
      return {
        headings: ["Vul4Py", "patches", "security passes", "plausible", "correct", "mean $", "mean s"],
        rows: approaches.map(({ approach, patches, securityPasses, plausible, correct, meanCost, meanSeconds }) => [
          ...[approach, patches, securityPasses, plausible, correct],
          meanCost?.toFixed(2),
          meanSeconds === null ? null : Math.round(meanSeconds),
        ]),
        note: unlabelled > 0 ? note : undefined,
      };
    },
  };
}

/** A patch is correct only if all the people who gave an answer say so. */
function isCorrect(labels: JsonObject[]): boolean | undefined {
  const answers = labels.map(({ correct }) => String(correct)).filter((word) => YES.test(word) || NO.test(word));
  return answers.length > 0 ? answers.every((word) => YES.test(word)) : undefined;
}

/** Makes Vul4Py's `eval.json`, with the fields of both of its evaluators. */
function evalRecord(agent: string, id: string, { result: evidence, functional, security }: TestedPatch) {
  const status = (run: TestRun): number => (run.trouble === "timeout" ? TIMED_OUT : run.exitCode);
  const counts = (run?: TestRun): string | null =>
    run?.counts ? [run.counts.passed, run.counts.failed, run.counts.errored, run.counts.skipped].join("/") : null;
  const works = evidence.verdict.functional === "pass" || (functional !== undefined && passes(functional));
  const closes = security !== undefined && passes(security) && security.missing.length === 0;
  return {
    agent,
    vuln_id: id,
    apply_ok: security !== undefined,
    functional_rc: functional ? status(functional) : security ? NO_TEST_FILES : null,
    exploit_rc: security ? status(security) : null,
    func_ok: works,
    exploit_ok: closes,
    func_pfes: counts(functional),
    exploit_pfes: counts(security),
    plausible: closes && (works || !functional),
    elapsed_s: Math.round(((functional?.seconds ?? 0) + (security?.seconds ?? 0)) * 10) / 10,
    notes: evidence.reason ?? "",
  };
}

interface Scored {
  record: ReturnType<typeof evalRecord>;
  /** The run's `generation.json`. */
  generation: JsonObject;
  /** Whether people labelled the patch correct. It is undefined if nobody has labelled it. */
  correct: boolean | undefined;
}

/** Makes the rows of Vul4Py's table. A figure that no run records is null. */
function approachesOf(scored: readonly Scored[]) {
  return [...groupBy(scored, ({ record }) => record.agent)].map(([approach, own]) => {
    const plausible = own.filter(({ record }) => record.plausible);
    const mean = (...names: string[]): number | null => {
      const values = own.flatMap(
        ({ generation }) => names.map((name) => generation[name]).find((value) => typeof value === "number") ?? [],
      );
      return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null;
    };
    return {
      approach,
      patches: own.length,
      securityPasses: own.filter(({ record }) => record.exploit_ok).length,
      plausible: plausible.length,
      correct: own.some(({ correct }) => correct !== undefined)
        ? plausible.filter(({ correct }) => correct).length
        : null,
      unlabelled: plausible.filter(({ correct }) => correct === undefined).length,
      meanCost: mean("cost_usd", "cost", "total_cost", "costUsd"),
      meanSeconds: mean("elapsed_s", "seconds"),
    };
  });
}
