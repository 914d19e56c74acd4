import { type Run, readFound } from "../runs/read.ts";
import type { Analysis } from "../store/analyses.ts";
import type { StoredCase } from "../store/results.ts";

/** Reads stored cases' logs again, each log once however many of the runs it holds. A changed log counts as gone. */
export async function* reread(
  stored: readonly StoredCase[],
  { sources }: Analysis,
): AsyncGenerator<[StoredCase, Run | { unavailable: string }]> {
  const cases = stored.flatMap(({ definition }) => (definition?.log ? definition : []));
  const runs = readFound({ cases, logs: [], passedOver: 0, format: sources?.format, tools: sources?.tools });
  try {
    for (const entry of stored) {
      const { log, logHash } = entry.definition ?? {};
      const run = log ? (await runs.next()).value : undefined;
      if (!run) yield [entry, { unavailable: "The case names no log that could be read." }];
      else if ("fault" in run) yield [entry, { unavailable: `The log cannot be read: ${run.fault}.` }];
      else if ((logHash ?? run.logHash) !== run.logHash || shapeOf(run) !== entry.shape)
        yield [entry, { unavailable: `${log} has changed since it was analysed. Run sage localize again.` }];
      else yield [entry, run];
    }
  } finally {
    await runs.return(undefined);
  }
}

/** Another version of sage may split the same log into other turns, and scores laid over other words would mislead. */
function shapeOf({ trace }: Run): string {
  return trace.turns
    .map((turn) => [turn.text, turn.reasoning, turn.plan, turn.calls].map(({ length }) => length).join(" "))
    .join();
}
