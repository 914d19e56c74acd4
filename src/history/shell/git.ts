import { posix } from "node:path";
import type { FileHistory } from "../history.ts";
import { START } from "../line.ts";
import { copyOrMove, rm } from "./file-tools.ts";
import { gitApply } from "./patch-tools.ts";
import {
  DONE,
  FAILED,
  type Host,
  type Invocation,
  type Program,
  readOptions,
  SUCCEEDED,
  UNKNOWN_RESULT,
} from "./program.ts";
import type { Result, Tree } from "./result.ts";

/** Separates a revision from the paths, with or without `--` between them. */
function revisionAndPaths({ args, host }: Invocation, valued: string[] = []): { revision?: string; paths: string[] } {
  const mark = args.indexOf("--");
  const words = readOptions(mark < 0 ? args : args.slice(0, mark), valued).operands;
  const [first = "."] = words;
  const isPath =
    /\.[a-z]\w*$|^\.|\/$/i.test(first) ||
    host.disk.workspace.files.has(host.resolve(first)) ||
    host.disk.inside(host.resolve(first)).length > 0;
  const revision = mark >= 0 || !isPath ? words.shift() : undefined;
  return { revision, paths: [...words, ...(mark < 0 ? [] : args.slice(mark + 1))].map((word) => host.resolve(word)) };
}

function bringBack(host: Host, paths: string[], tree: Tree | undefined, stages: boolean): Result {
  const { repository, disk } = host;
  const files = repository.written(paths);
  const isNamed = (path: string): boolean => paths.includes(path);
  if (/^error: (pathspec|path) |^fatal: (invalid reference|reference is not)/m.test(host.output)) return FAILED;
  if (!tree) {
    const named = paths.filter((path) => /\.\w+$/.test(path));
    for (const path of new Set([...named, ...files.map(({ weave }) => weave.path)]))
      disk.markUnrecovered(path, "git brought back a revision that is not in the log");
    return SUCCEEDED;
  }
  const tracked = files.filter(
    (file) => repository.isTracked(file, tree) || (isNamed(file.weave.path) && file.weave.extentAt(START).exists),
  );
  repository.checkOut(tracked, tree);
  for (const file of stages ? tracked : []) repository.index.set(file, tree.get(file) ?? START);
  return SUCCEEDED;
}

/** The files may now be anything: another branch, a merge, a revision from before the run. */
function leaveKnownHistory({ host, name }: Invocation): Result {
  const reason = `git ${name} went to a revision that is not in the log`;
  if (/^(error|fatal): /m.test(host.output)) return FAILED;
  host.notePossibleWrite(reason);
  for (const { weave } of host.repository.written().filter((file) => host.repository.isTracked(file)))
    host.disk.markUnrecovered(weave.path, reason);
  return UNKNOWN_RESULT;
}

const checkout: Program = (invocation) => {
  const { host } = invocation;
  const options = readOptions(invocation.args);
  if (options.has("b", "B", "c", "C") && options.operands.length === 1) return SUCCEEDED;
  const { revision, paths } = revisionAndPaths(invocation);
  if (paths.length === 0) return leaveKnownHistory(invocation);
  if (options.has("theirs")) return bringBack(host, paths, host.repository.theirs, false);
  const tree = options.has("ours", "p")
    ? undefined
    : revision
      ? host.repository.treeOf(revision)
      : host.repository.index;
  return bringBack(host, paths, tree, revision !== undefined);
};

function unstage({ repository }: Host, paths: string[] | undefined): void {
  for (const file of repository.written(paths)) repository.index.set(file, repository.head.get(file) ?? START);
}

const restore: Program = ({ args, host }) => {
  const options = readOptions(args, ["s", "source"]);
  const paths = options.operands.map((word) => host.resolve(word));
  const stages = options.has("S", "staged");
  const source = options.get("s", "source") ?? (stages ? "HEAD" : undefined);
  if (!stages || options.has("W", "worktree"))
    return bringBack(host, paths, source ? host.repository.treeOf(source) : host.repository.index, stages);
  unstage(host, paths);
  return DONE;
};

const reset: Program = (invocation) => {
  const { repository } = invocation.host;
  const { revision = "HEAD", paths } = revisionAndPaths(invocation);
  const isHard = invocation.args.includes("--hard");
  const tree = repository.treeOf(revision);
  const files = repository
    .written()
    .filter((file) => repository.isTracked(file) || repository.isTracked(file, repository.head));
  if (isHard) repository.checkOut(files, tree ?? new Map());
  if (!tree) return isHard ? leaveKnownHistory(invocation) : UNKNOWN_RESULT;
  if (paths.length === 0) repository.commits = repository.commits.slice(0, repository.commits.indexOf(tree) + 1);
  if (!invocation.args.includes("--soft")) unstage(invocation.host, paths.length > 0 ? paths : undefined);
  return SUCCEEDED;
};

function stage({ repository, disk }: Host, paths: string[] | undefined, onlyTracked: boolean): void {
  for (const file of repository.written(paths)) {
    if (!onlyTracked || repository.isTracked(file)) repository.index.set(file, disk.workspace.timeline.now);
  }
}

const add: Program = ({ args, host }) => {
  const options = readOptions(args);
  const paths = options.operands.length > 0 ? options.operands.map((word) => host.resolve(word)) : undefined;
  if (!options.has("N", "n", "intent-to-add")) stage(host, paths, options.has("u", "update"));
  return DONE;
};

const commit: Program = ({ args, host }) => {
  const { repository } = host;
  const options = readOptions(args, ["m", "message", "F", "author"]);
  if (/nothing (added )?to commit|no changes added to commit|Please tell me who you are/.test(host.output))
    return FAILED;
  if (options.has("a", "all")) stage(host, undefined, true);
  const paths = options.operands.map((word) => host.resolve(word));
  if (paths.length > 0) stage(host, paths, true);
  if (options.has("amend") && repository.commits.length > 1) repository.commits.pop();
  repository.commits.push(new Map(repository.index));
  return SUCCEEDED;
};

const stash: Program = ({ args, host }) => {
  const { repository, disk } = host;
  const options = readOptions(args, ["m", "message"]);
  const [action = "push", ...rest] =
    args.includes("--") && args[0] !== "push" ? ["push", ...options.operands] : options.operands;
  if (action === "push" || action === "save") {
    const paths = action === "push" && rest.length > 0 ? rest.map((word) => host.resolve(word)) : undefined;
    const isTaken = (file: FileHistory): boolean =>
      options.has("u", "a", "include-untracked") ||
      repository.isTracked(file) ||
      repository.isTracked(file, repository.head);
    const files = repository
      .written(paths)
      .filter((file) => isTaken(file) && repository.differs(file, repository.head));
    if (host.output.includes("No local changes to save")) return SUCCEEDED;
    const added = files.filter((file) => repository.isTracked(file) && !repository.isTracked(file, repository.head));
    repository.stashes.push({
      files: new Map(files.map((file) => [file, repository.head.get(file) ?? START])),
      added,
      moment: disk.workspace.timeline.now,
    });
    repository.checkOut(files, repository.head);
    unstage(host, paths);
  } else if (action === "pop" || action === "apply" || action === "drop") {
    const at = repository.stashes.length - 1 - Number(/\d+/.exec(rest[0] ?? "")?.[0] ?? 0);
    const entry = repository.stashes[at];
    if (/would be overwritten|No stash entries|already exists, no checkout/.test(host.output)) return FAILED;
    if (!entry) return UNKNOWN_RESULT;
    for (const file of action === "drop" ? [] : entry.files.keys()) {
      if (repository.differs(file, entry.files))
        disk.markUnrecovered(file.weave.path, "git merged a stash into a file that had changed since");
      else disk.revert(file, entry.moment);
    }
    for (const file of action === "drop" ? [] : entry.added) repository.index.set(file, entry.moment);
    repository.theirs = new Map([...entry.files.keys()].map((file) => [file, entry.moment]));
    if (action !== "apply" && !host.output.includes("stash entry is kept")) repository.stashes.splice(at, 1);
  }
  return SUCCEEDED;
};

const clean: Program = ({ args, host }) => {
  const options = readOptions(args, ["e"]);
  if (options.has("n", "dry-run", "X") || !options.has("f", "force")) return UNKNOWN_RESULT;
  const { repository, disk } = host;
  const paths = (options.operands.length > 0 ? options.operands : ["."]).map((word) => host.resolve(word));
  for (const file of repository.written(paths)) if (!repository.isTracked(file)) disk.remove(file.weave.path);
  return SUCCEEDED;
};

const PLAIN_DIFF_OPTIONS = "cached staged U unified no-color no-ext-diff binary p patch minimal patience".split(" ");

const diff: Program = (invocation) => {
  const { repository, disk } = invocation.host;
  const options = readOptions(invocation.args, ["U"]);
  const { revision, paths } = revisionAndPaths(invocation, ["U"]);
  const isPlain = options.only(...PLAIN_DIFF_OPTIONS);
  const isStaged = options.has("cached", "staged");
  const basis = revision ? repository.treeOf(revision) : isStaged ? repository.head : repository.index;
  if (
    !isPlain ||
    (revision && !basis) ||
    options.operands.some((word, at) => at > 0 && /^(HEAD|[\da-f]{7,40}$)/.test(word))
  )
    return { out: null, status: 0 };
  const behind = isStaged ? repository.written().filter((file) => repository.differs(file, repository.index)) : [];
  const shown = { basis: new Map(basis), behind, paths: paths.length > 0 ? paths : ["."] };
  return { ...SUCCEEDED, shows: [{ kind: "diff", ...shown, moment: disk.workspace.timeline.now }] };
};

const show: Program = ({ args, host }) => {
  const [, revision = "", name] = /^([^:]*):(.+)$/.exec(args.length === 1 ? (args[0] ?? "") : "") ?? [];
  const tree = revision ? host.repository.treeOf(revision) : host.repository.index;
  if (!name || !tree) return UNKNOWN_RESULT;
  if (/^fatal: /m.test(host.output)) return FAILED;
  const path = name.startsWith("./") ? host.resolve(name) : host.disk.workspace.locate(name);
  const moment = tree.get(host.disk.workspace.open(path)) ?? START;
  return { out: host.disk.readAt(path, moment), status: 0, shows: [{ kind: "version", path, moment }] };
};

const staging =
  (program: Program): Program =>
  (invocation) => {
    const result = invocation.args.includes("--cached") ? SUCCEEDED : program(invocation);
    if (result !== SUCCEEDED) add(invocation);
    return { ...result, out: null };
  };

const COMMANDS = new Map<string, Program>([
  ...Object.entries({ checkout, restore, reset, add, commit, stash, clean, diff, show }),
  ...Object.entries({ switch: checkout, apply: gitApply, rm: staging(rm), mv: staging(copyOrMove) }),
  ...["merge", "rebase", "pull", "cherry-pick", "revert", "am"].map((name) => [name, leaveKnownHistory] as const),
]);

export const git: Program = (invocation) => {
  const { host, args } = invocation;
  const first = args.findIndex((arg, at) => !arg.startsWith("-") && !/^-[Cc]$/.test(args[at - 1] ?? ""));
  const name = args[first] ?? "";
  const { cwd } = host.scope;
  const folder = readOptions(args.slice(0, first), ["C", "c"]).get("C") ?? ".";
  if (/^fatal: not a git repository/m.test(host.output)) return FAILED;
  host.scope.cwd = folder.startsWith("/") ? folder : posix.join(cwd, folder);
  try {
    // A repository outside the agent's own is most often one that a test made.
    const command =
      /^(\/|\.\.)/.test(host.resolve(".")) && name !== "apply" && name !== "diff" ? undefined : COMMANDS.get(name);
    return (
      command?.({ ...invocation, name, args: args.slice(first + 1) }) ??
      (/^(status|log|config|branch)$/.test(name) ? SUCCEEDED : UNKNOWN_RESULT)
    );
  } finally {
    host.scope.cwd = cwd;
  }
};
