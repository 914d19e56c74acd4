import { openBase } from "../cases/base.ts";
import { patchOf } from "../cases/patch.ts";
import type { History } from "../history/history.ts";
import { replay } from "../history/replay.ts";
import { mayEditWithPython } from "../history/shell/session.ts";
import { loadParser } from "../syntax/parser.ts";
import type { Run } from "./read.ts";

/** Replays a run over whatever its case knows of the starting state and of the final patch. */
export async function replayRun({ case: entry, trace }: Run): Promise<History> {
  const paths = [...(entry.anchor?.sites ?? []), ...(entry.hints ?? [])].map(({ path }) => path);
  const base = entry.base ? openBase(entry.base) : undefined;
  const parsePython = mayEditWithPython(trace) ? await loadParser("python") : undefined;
  return replay(trace, { parsePython, readBase: base?.read, listBase: base?.list, paths, patch: await patchOf(entry) });
}
