import type { FileHistory } from "../history.ts";
import { START, type WriteId } from "../line.ts";
import { type Disk, isDevice } from "./disk.ts";
import type { DiffView, Piece, Result, Tree } from "./result.ts";

/** Models what git holds, as moments of the replay. A file that a tree does not name is as it was at the start. */
export class Repository {
  /** These are the run's own commits, after the one that it started from. */
  commits: Tree[] = [new Map()];
  index: Tree = new Map();
  readonly stashes: { files: Tree; added: FileHistory[]; moment: WriteId }[] = [];
  /** This is the other side of a stash that did not merge cleanly. */
  theirs: Tree | undefined;
  readonly #disk: Disk;
  /** These are the files that `git diff` or `git show` was redirected to. */
  readonly #saved = new Map<string, { piece: Piece; until: number }>();

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  get head(): Tree {
    return this.commits.at(-1) as Tree;
  }

  /** Gives undefined for a revision that is not the start or one of the run's commits. */
  treeOf(revision: string): Tree | undefined {
    const [, carets, count] = /^(?:HEAD|@)(\^*)(?:~(\d*))?$/.exec(revision) ?? [];
    return carets === undefined
      ? undefined
      : this.commits.at(-1 - carets.length - (count === undefined ? 0 : Number(count || 1)));
  }

  /** Lists the written files of the repository that lie under some paths. */
  written(paths: readonly string[] = ["."]): FileHistory[] {
    const covers = (path: string, name: string): boolean =>
      path === "." ? !/^(\/|~|\.\.)/.test(name) : name === path || name.startsWith(`${path}/`);
    return [...this.#disk.workspace.files].flatMap(([name, file]) =>
      file.writes.length > 0 && paths.some((path) => covers(path, name)) ? [file] : [],
    );
  }

  /** A file that the run wrote whole without ever having seen it is taken to be new. */
  isTracked(file: FileHistory, tree: Tree = this.index): boolean {
    const moment = tree.get(file) ?? START;
    if (!file.weave.extentAt(moment).exists) return false;
    const wasSeen = file.weave.segments.some((segment) => segment.all.some((line) => line.born === START));
    return moment !== START || wasSeen || !/^(put|copy|opaque)$/.test(file.writes[0]?.kind ?? "");
  }

  differs(file: FileHistory, tree: Tree): boolean {
    const last = file.writes.findLast(({ outcome }) => outcome !== "refused");
    const moment = tree.get(file) ?? START;
    return last !== undefined && last.id > moment && last.restores !== moment;
  }

  checkOut(files: readonly FileHistory[], tree: Tree): void {
    for (const file of files.filter((file) => this.differs(file, tree))) {
      if (file.writes.some(({ kind }) => kind === "move"))
        this.#disk.markUnrecovered(file.weave.path, "git put back a file that had been renamed");
      else this.#disk.revert(file, tree.get(file) ?? START);
    }
  }

  /** Takes a redirected output that stands for a version of the files. Gives false for any other. */
  save(path: string, { out, shows: [piece, ...others] = [] }: Result): boolean {
    if (!piece || others.length > 0 || (piece.kind !== "diff" && piece.kind !== "version") || isDevice(path))
      return false;
    const file = this.#disk.workspace.open(path);
    if (piece.kind === "version" && piece.path === path) this.#disk.revert(file, piece.moment);
    else this.#disk.write(path, out, "put", "it saved the output of git, which is not in the log");
    this.#saved.set(path, { piece, until: file.writes.length });
    return true;
  }

  savedDiff(path: string): DiffView | undefined {
    const { piece, until } = this.#saved.get(path) ?? {};
    return piece?.kind === "diff" && this.#disk.workspace.open(path).writes.length === until ? piece : undefined;
  }

  /** Applies a diff that the run saved earlier, if each of its files is just as the diff expects. */
  reapply(path: string, isReversed: boolean): boolean {
    const diff = this.savedDiff(path);
    if (!diff) return false;
    const before = (file: FileHistory): WriteId => diff.basis?.get(file) ?? START;
    const changed = this.written(diff.paths).filter(
      (file) => this.isTracked(file) && file.writes.some(({ id }) => id > before(file) && id <= diff.moment),
    );
    const after: Tree = new Map(changed.map((file) => [file, diff.moment]));
    const [from, to] = isReversed ? [after, diff.basis] : [diff.basis, after];
    if (!from || !to || changed.some((file) => this.differs(file, from))) {
      for (const file of changed)
        this.#disk.markUnrecovered(file.weave.path, "git applied a saved diff to a file that had changed since");
    } else for (const file of changed) this.#disk.revert(file, to.get(file) ?? START);
    return true;
  }
}
