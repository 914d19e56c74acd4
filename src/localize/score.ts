import type { Intent } from "../intent/intent.ts";
import { isIncomplete, type Judgment, judgeTurns } from "../judge/judgment.ts";
import type { Trace } from "../trace/trace.ts";
import type { Cache } from "./cache.ts";
import { judgmentsKey } from "./key.ts";
import type { Method } from "./method.ts";

/** Has the judge score each turn of a run, once for each repeat. It is given no anchor, so the judge cannot see one. */
export async function score(
  { trace, traceKey, intent }: { trace: Trace; traceKey: string; intent: Intent },
  { judge, model, repeats, signal }: Method,
  cache: Cache,
): Promise<Judgment[][]> {
  const all: Judgment[][] = [];
  for (let repeat = 1; repeat <= repeats; repeat += 1) {
    // A model's answers are in the journal already, where a later answer can replace one.
    const key = model ? undefined : judgmentsKey(traceKey, intent, judge, repeat);
    const stored = key && cache.get<Judgment[]>(key);
    const judgments = stored || (await judgeTurns(judge, { task: trace.task, intent, repeat }, trace.turns, signal));
    if (key && !stored && !judgments.some(isIncomplete)) cache.put(key, judgments);
    all.push(judgments);
  }
  return all;
}
