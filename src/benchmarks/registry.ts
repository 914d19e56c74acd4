import type { Case } from "../cases/case.ts";
import type { Benchmark } from "./benchmark.ts";
import { cveFixes } from "./cvefixes/index.ts";
import { harbor } from "./harbor/index.ts";
import { patchEval } from "./patcheval/index.ts";
import { securityEval } from "./securityeval/index.ts";
import { susVibes } from "./susvibes/index.ts";
import { vul4py } from "./vul4py/index.ts";

/** Where two benchmarks could read one input, the earlier one does. */
export const BENCHMARKS: readonly Benchmark[] = [securityEval, susVibes, vul4py, patchEval, harbor, cveFixes];

export function benchmarkNamed(name: unknown): Benchmark | undefined {
  return BENCHMARKS.find((benchmark) => benchmark.name === name);
}

/** Asks each benchmark in turn, and gives the first answer. */
export async function askBenchmarks<T>(ask: (benchmark: Benchmark) => Promise<T> | undefined): Promise<T | undefined> {
  for (const benchmark of BENCHMARKS) {
    const answer = await ask(benchmark);
    if (answer) return answer;
  }
  return undefined;
}

/** Finds the case, with its verdict, that a benchmark's files give a log that was named on its own. */
export function benchmarkCaseOf(log: string, runName: string | undefined): Promise<Case | undefined> {
  return askBenchmarks(({ caseOfLog }) => caseOfLog?.(log, runName));
}
