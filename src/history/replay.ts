import { type FileDiff, parseDiff } from "../syntax/diff.ts";
import type { Parse } from "../syntax/parser.ts";
import type { Trace } from "../trace/trace.ts";
import { counts, type History } from "./history.ts";
import { windowsOf } from "./learn-diff.ts";
import { START } from "./line.ts";
import { checkAgainst } from "./patch-check.ts";
import { ShellSession, workingFolder } from "./shell/session.ts";
import { learnStart, type Start } from "./start.ts";
import { type ReadBase, Workspace } from "./workspace.ts";

/** Agents keep diffs and test logs in such files. That their content is not known deserves no warning. */
const SAVED_OUTPUT = /^\/tmp\/|\.(diff|patch|log|out)$|(^|\/)patch\.txt$/;

export interface ReplayOptions {
  readBase?: ReadBase;
  /** Lists the base's files, for globs and `find`. */
  listBase?: () => readonly string[];
  /** These files are read from the base even if the run never touches them, as an anchor's files must be. */
  paths?: readonly string[];
  /** This is the run's final diff. The default is the one that the log carries. */
  patch?: string;
  /** Without it, a Python script that writes files is a write that cannot be recovered. */
  parsePython?: Parse;
}

/** Replays a run's operations into the history of each file. Nothing from the log is run. */
export function replay(trace: Trace, options: ReplayOptions = {}): History {
  const final = parseDiff(options.patch ?? trace.finalPatch ?? "").filter((diff) => !diff.binary);
  let workspace = play(trace, options, new Map());
  // A diff shows the starting state too late for the writes that needed it, so the run is played again with that known.
  const starts = new Map(workspace.starts);
  for (const diff of final) {
    const path = workspace.locate(diff.oldPath);
    const known = diff.status === "added" ? null : [...(starts.get(path) ?? []), ...windowsOf(diff, "before")];
    starts.set(path, known);
  }
  for (const [path, start] of starts)
    if (!learnStart(workspace.open(path).weave, start)) workspace.needsStart.add(path);
  const isOpen = (path: string): boolean => {
    const file = workspace.files.get(path);
    return (
      workspace.needsStart.has(path) ||
      Boolean(file?.weave.unplaced.length || file?.writes.some((write) => write.outcome === "unrecovered"))
    );
  };
  if ([...starts.keys()].some(isOpen)) workspace = play(trace, options, starts);

  const check = final.length > 0 ? finish(workspace, final) : null;
  const { files } = workspace;
  const writes = [...files.values()].flatMap((file) => file.writes).sort((a, b) => a.id - b.id);
  const warnings = writes
    .filter((write) => write.outcome === "unrecovered" && counts(write) && !SAVED_OUTPUT.test(write.path))
    .map(({ path, turn, turnRange, reason }) => `${path}, turn ${turnRange?.join(" to ") ?? turn}: ${reason}`);
  for (const [path, { outside = [] }] of files) {
    if (!SAVED_OUTPUT.test(path))
      warnings.push(...outside.map(({ turn, reason }) => `${path}, seen in turn ${turn}: ${reason}`));
  }
  if (check && check.explained < check.added) {
    warnings.push(`recovered writes explain ${check.explained} of the ${check.added} lines that the final patch adds`);
  }
  return { files, writes, finalOnly: trace.finalOnly ?? false, check, warnings: [...new Set(warnings)] };
}

function play(trace: Trace, options: ReplayOptions, starts: ReadonlyMap<string, Start>): Workspace {
  const workspace = new Workspace(workingFolder(trace), options.readBase, starts);
  const shell = new ShellSession(workspace, options);
  if (options.readBase) for (const path of options.paths ?? []) workspace.open(path);
  for (const turn of trace.turns) {
    workspace.timeline.turn = turn.index;
    if (turn.context.some(({ from }) => from === "user")) workspace.timeline.noteUser();
    for (const operation of turn.operations) {
      if (operation.kind === "sight") workspace.see(operation.path, operation.window);
      else if (operation.kind === "snapshot") workspace.settle(operation);
      else if (operation.kind === "opaque") workspace.opaque(operation);
      else if (operation.kind !== "shell") workspace.edit(operation);
      else if (!operation.refused) shell.follow(operation, turn.calls[operation.call ?? -1]);
    }
  }
  for (const path of options.paths ?? []) if (workspace.searchHits.has(path)) workspace.open(path);
  return workspace;
}

/** Measures the replay against the final patch, and then lets the patch correct it. */
function finish(workspace: Workspace, final: readonly FileDiff[]): History["check"] {
  const total = { added: 0, explained: 0 };
  workspace.timeline.isAtEnd = true;
  for (const diff of final) {
    const path = workspace.locate(diff.path);
    const file = workspace.open(path);
    file.check = checkAgainst(diff, file);
    total.added += file.check.added;
    total.explained += file.check.explained;
    workspace.seeDiff({ ...diff, path }, START);
  }
  return total;
}
