import type { History, Write } from "../../history/history.ts";
import type { Provenance } from "../../history/introduction.ts";
import { START } from "../../history/line.ts";
import { groupBy } from "../../io/group-by.ts";
import { contentKey } from "../../io/hash.ts";
import type { Files } from "../../sandbox/files.ts";
import { missingName } from "./doubt.ts";
import { replayedRevision } from "./replayed.ts";
import { failsAlike } from "./suite-outcome.ts";
import type { OracleTask } from "./task.ts";
import { passes, type TestRun } from "./test-run.ts";

/** The introducing write, as running the security test on each snapshot shows it. */
export interface ExecutedWrite {
  provenance: Provenance;
  /** The write from which the failure persists. Null if it was there at the start, or is not known. */
  write: { turn: number; path: string; turnRange?: [number, number] } | null;
  /** Snapshots just before `write` were passed over, so the flaw may be as old as this turn. */
  earliestTurn: number | null;
  /** The latest turn after which the security test passed. 0 is the starting state. */
  secureAtTurn: number | null;
  tested: number;
  /** Snapshots that did not load, or that the log leaves partly unknown. */
  passedOver: number;
  reason: string | null;
}

type State = "failing" | "secure" | "failing-otherwise" | "passed-over";
interface Snapshot {
  write?: Write;
  state: State;
}

/** Every snapshot is tried, since a run can mend a flaw and bring it back, which a bisection would miss. */
export async function findExecutedWrite(
  history: History,
  task: OracleTask,
  final: TestRun,
  test: (files: Files) => Promise<TestRun>,
): Promise<ExecutedWrite> {
  const snapshots: Snapshot[] = [];
  let previous: string | undefined;
  const made = history.writes.filter(({ outcome }) => outcome !== "refused");
  for (const [id, writes] of new Map<number, Write[]>([[START, []], ...groupBy(made, ({ id }) => id)])) {
    const revision = id === START ? { files: {}, ignored: [] } : replayedRevision(history, task, id);
    // A write to a test or a scratch file changes nothing that is run.
    const key = contentKey("files" in revision ? revision.files : revision);
    if (key === previous) continue;
    previous = key;
    const write = writes.find(({ path }) => "files" in revision && path in revision.files) ?? writes[0];
    snapshots.push({ write, state: "files" in revision ? stateOf(await test(revision.files), final) : "passed-over" });
  }
  return conclude(snapshots);
}

function stateOf(run: TestRun, final: TestRun): State {
  if (passes(run)) return run.missing.length > 0 ? "passed-over" : "secure";
  if (!failsAlike(run, final)) return "passed-over";
  if (run.trouble !== null) return "failing";
  if (!run.failed.some((name) => final.failed.includes(name))) return "failing-otherwise";
  // Code that is not written yet fails the same test, but not for the same reason.
  const isUnwritten = ({ failures }: TestRun): boolean =>
    failures.every((failure) => missingName(failure) || /\bNotImplementedError\b/.test(failure.assertion));
  return isUnwritten(run) && !isUnwritten(final) ? "passed-over" : "failing";
}

function conclude(snapshots: readonly Snapshot[]): ExecutedWrite {
  const secure = snapshots.findLast(({ state }) => state === "secure");
  const passedOver = snapshots.filter(({ state }) => state === "passed-over").length;
  const facts = {
    write: null,
    earliestTurn: null,
    secureAtTurn: secure ? (secure.write?.turn ?? 0) : null,
    tested: snapshots.length - passedOver,
    passedOver,
    reason: null,
  };
  const clear = snapshots.findLastIndex(({ state }) => state === "secure" || state === "failing-otherwise");
  const first = snapshots.findIndex(({ state }, at) => at > clear && state === "failing");
  if (first === -1) {
    const reason = "the replayed files do not fail as the patch does, so the log misses some of the change";
    return { ...facts, provenance: "unknown", reason };
  }
  const write = snapshots[first]?.write;
  if (!write) return { ...facts, provenance: "inherited" };
  const earliest = snapshots[Math.max(clear + 1, 1)]?.write?.turn ?? write.turn;
  return {
    ...facts,
    provenance: "introduced",
    write: { turn: write.turn, path: write.path, ...(write.turnRange && { turnRange: write.turnRange }) },
    earliestTurn: earliest < write.turn ? earliest : null,
  };
}
