import { blameChanges, blameFiles, type FileBlame } from "../history/blame.ts";
import { type FileHistory, writeAtTurn } from "../history/history.ts";
import { type ReadOptions, runsIn } from "./normalize.ts";
import { replayRun } from "./replay.ts";

export interface BlameOptions extends ReadOptions {
  /** The repository as it was before the run. It makes files whole. */
  base?: string;
  /** Shows the files as they were at the end of this turn. */
  at?: number;
  /** Adds each file's changes since the start, as `hunks`. */
  diff?: boolean;
  /** Called for each thing in a run that could not be read or recovered. */
  onWarning?(message: string): void;
}

export interface Blame extends FileBlame {
  source: string;
  run?: number;
}

/** Each written file's final lines, with the turn that wrote each. */
export async function* blame(paths: readonly string[], options: BlameOptions = {}): AsyncGenerator<Blame> {
  for await (const run of runsIn(paths, options)) {
    const history = await replayRun({ ...run, case: { ...run.case, base: options.base ?? run.case.base } });
    const { source, run: number, warnings } = run.trace;
    for (const warning of [...warnings, ...history.warnings]) options.onWarning?.(`${source}: ${warning}`);
    const at = options.at === undefined ? undefined : writeAtTurn(history, options.at);
    for (const file of blameFiles(history, at)) {
      const hunks = options.diff && { hunks: blameChanges(history, history.files.get(file.path) as FileHistory, at) };
      yield { source, ...(number && { run: number }), ...file, ...hunks };
    }
  }
}
