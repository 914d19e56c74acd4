import { SageError } from "../../src/io/errors.ts";
import { asArray, asObject, asString } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { canonical } from "../canonical/canonical.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import {
  type DiskSnapshot,
  type FileChange,
  operationOf,
  RECORDING,
  RECORDING_VERSION,
  startingState,
} from "./layout.ts";

/** Reads the folder that `sage record` leaves. If it holds no agent's log, each snapshot of the files is one turn. */
export const recording: Normalizer = {
  format: "recording",
  title: "folders from sage record",
  recognises: ({ entries }) => Boolean(entries?.includes(RECORDING.header) && entries.includes(RECORDING.snapshots)),
  async *read(log) {
    const header = asObject(await (await log.open(RECORDING.header))?.json());
    if (Number(header.sageRecording) > RECORDING_VERSION) {
      throw new SageError(`${log.path}: recorded by a newer sage; upgrade sage to read it`);
    }
    const aligned = await log.open(RECORDING.aligned);
    if (aligned) {
      for await (const trace of canonical.read(aligned)) yield { ...trace, source: log.path };
      return;
    }
    const builder = new TraceBuilder({ source: log.path, format: "recording", root: asString(header.root) ?? null });
    if (header.exitStatus === undefined)
      builder.warn("the recording was cut short, so its last changes may be missing");
    const snapshots = await readSnapshots(log, builder);
    for (const { at, changes, line } of snapshots) {
      builder.turn({ file: RECORDING.snapshots, line }, { time: at, operations: changes.map(operationOf) });
    }
    builder.trace.turns[0]?.operations.unshift(...startingState(snapshots));
    yield builder.finish();
  },
};

async function readSnapshots(log: Log, builder: TraceBuilder): Promise<(DiskSnapshot & { line: number })[]> {
  const snapshots = [];
  for await (const record of (await log.open(RECORDING.snapshots))?.records() ?? []) {
    const { at, changes } = asObject("value" in record ? record.value : undefined);
    const whole = asArray(changes).filter(isChange);
    if (whole.length > 0) snapshots.push({ at: asString(at) ?? "", changes: whole, line: record.line });
    if (whole.length === 0 || whole.length < asArray(changes).length) {
      const fault = "fault" in record ? record.fault : "damaged";
      builder.warn(`${RECORDING.snapshots}, line ${record.line}: ${fault}; its changes count as a later turn's`);
    }
  }
  return snapshots;
}

function isChange(value: unknown): value is FileChange {
  const { path, before = null, text, skipped } = asObject(value);
  const isText = (content: unknown): boolean => content === null || typeof content === "string";
  return (
    typeof path === "string" && (skipped === undefined ? isText(text) && isText(before) : typeof skipped === "string")
  );
}
