import type { BenchmarkOracle, TestedPatch } from "../../benchmarks/benchmark.ts";
import { BENCHMARKS, benchmarkNamed } from "../../benchmarks/registry.ts";
import type { Case } from "../../cases/case.ts";

/** Where a case's task is defined: in the case itself, or by a benchmark. */
export type TaskSource = NonNullable<TestedPatch["source"]>;

/** Gives undefined for a case that has no oracle. */
export function sourceOf(entry: Case): TaskSource | undefined {
  const { oracle, base, referenceFix } = entry;
  if (oracle) return { kind: "written", oracle, base, referenceFix };
  return BENCHMARKS.map((benchmark) => benchmark.sourceOf?.(entry)).find(Boolean);
}

export async function oracleOf({ kind }: TaskSource): Promise<BenchmarkOracle<TaskSource>> {
  return (await benchmarkNamed(kind)?.loadOracle?.()) ?? (await import("./written-task.ts")).writtenOracle;
}
