import { join } from "node:path";
import { expect } from "vitest";
import { openLog } from "../../../normalizers/log/log.ts";
import { readRuns } from "../../../normalizers/registry.ts";
import { blameFiles } from "../../../src/history/blame.ts";
import { replay } from "../../../src/history/replay.ts";
import { jsonLines, scratch } from "../../support/sage.ts";

export async function runsAt(path) {
  const traces = [];
  for await (const trace of readRuns(await openLog(path))) traces.push(trace);
  return traces;
}

/** Saves some files and reads the first, or the one named. A list in a `.jsonl` file becomes its lines. */
export function runsOf(files, name = Object.keys(files)[0]) {
  const saved = Object.entries(files).map(([path, content]) => [
    path,
    path.endsWith(".jsonl") && Array.isArray(content) ? jsonLines(content) : content,
  ]);
  return runsAt(join(scratch(Object.fromEntries(saved)), name));
}

export async function runOf(files, name) {
  const traces = await runsOf(files, name);
  expect(traces).toHaveLength(1);
  return traces[0];
}

/** Each written file's lines as "turn text", with "-" for a line that was there before. */
export function blamed(trace, base = {}) {
  const files = blameFiles(replay(trace, { readBase: (path) => base[path] }));
  return Object.fromEntries(
    files.map(({ path, lines }) => [path, lines.map(({ turn, text }) => `${turn ?? "-"} ${text}`)]),
  );
}

export const operationsOf = (trace) => trace.turns.flatMap((turn) => turn.operations);
export const textsOf = (trace) => trace.turns.map((turn) => turn.text);
