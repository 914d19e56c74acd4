import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { leadsOut } from "../cases/folder.ts";
import { describeError, SageError } from "../io/errors.ts";
import { git } from "../io/git.ts";
import { decodeText } from "../io/text.ts";
import { type FileDiff, parseDiff } from "../syntax/diff.ts";

export interface Commit {
  id: string;
  author: string;
  /** When the commit was last made or amended, in milliseconds. */
  time: number;
  subject: string;
}

/** Where a line was last changed. */
export interface Blamed {
  /** It is null for a change that is not committed. */
  commit: Commit | null;
  path: string;
  at: number;
}

/** No setting of the user's may change these results, or start a program. */
const PLAIN_DIFF = ["--patch", "--unified=0", "--ignore-all-space", "--find-renames", "--no-textconv", "--no-ext-diff"];
const PLAIN_BLAME = ["--porcelain", "-w", "--no-textconv", "--ignore-revs-file="];

/** Reads a git repository, and never writes to it. A revision of null stands for the working tree. */
export class Repository {
  readonly top: string;
  /** The commits whose parents a shallow clone lacks. */
  readonly shallow: ReadonlySet<string>;
  readonly #known = new Map<string, Promise<unknown>>();

  private constructor(top: string, shallow: string[]) {
    this.top = top;
    this.shallow = new Set(shallow);
  }

  static async open(folder: string): Promise<Repository> {
    const printed = await git(folder, ["rev-parse", "--show-toplevel", "--git-path", "shallow"]).catch((error) => {
      throw new SageError(
        `${resolve(folder)}: ${describeError(error)}; run sage why in a git checkout, or give --repo`,
      );
    });
    const [top = "", name = ""] = printed.split("\n");
    const file = resolve(folder, name);
    return new Repository(realpathSync(top), existsSync(file) ? readFileSync(file, "utf8").split("\n") : []);
  }

  /** The folders of this checkout and of the repository's other worktrees. */
  async worktrees(): Promise<string[]> {
    const listed = await git(this.top, ["worktree", "list", "--porcelain"]);
    return [...new Set([this.top, ...Array.from(listed.matchAll(/^worktree (.+)$/gm), ([, path = ""]) => path)])];
  }

  /** Gives the id of the commit that a name stands for, or undefined if this clone has none. */
  commitId(name: string): Promise<string | undefined> {
    return this.#once(`id ${name}`, () =>
      git(this.top, ["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]).then(
        (id) => id.trim(),
        () => undefined,
      ),
    );
  }

  /** Gives a file's lines, or undefined if the revision has no such file. */
  lines(revision: string | null, path: string): Promise<string[] | undefined> {
    const read = async (): Promise<string> => {
      if (revision) return git(this.top, ["cat-file", "blob", `${revision}:${path}`]);
      if (leadsOut(this.top, path)) throw new SageError(`${path} is outside the repository`);
      return decodeText(readFileSync(join(this.top, path)));
    };
    return this.#once(`lines ${revision} ${path}`, () =>
      read().then(
        (text) => text.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/),
        () => undefined,
      ),
    );
  }

  /** When a file in the working tree last changed, in milliseconds. A checkout touches files, so git is asked. */
  changedAt(path: string): Promise<number> {
    return this.#once(`time ${path}`, async () => {
      const [now, committed] = [await this.lines(null, path), await this.lines("HEAD", path)];
      if (now?.join("\n") !== committed?.join("\n")) return statSync(join(this.top, path)).mtimeMs;
      return 1000 * Number(await git(this.top, ["log", "-1", "--no-show-signature", "--format=%at", "--", path]));
    });
  }

  async blame(revision: string | null, path: string, at: number): Promise<Blamed> {
    const uncommitted = { commit: null, path, at };
    if (!revision && !(await this.lines("HEAD", path))) return uncommitted;
    const range = [`-L${at + 1},${at + 1}`, ...(revision ? [revision] : []), "--", path];
    const printed = await git(this.top, ["blame", ...PLAIN_BLAME, ...range]);
    const [id = "", line] = printed.split(" ", 2);
    if (/^0+$/.test(id)) return uncommitted;
    const field = (name: string): string => new RegExp(`^${name} (.*)$`, "m").exec(printed)?.[1] ?? "";
    const name = field("filename");
    return {
      commit: { id, author: field("author"), time: Number(field("committer-time")) * 1000, subject: field("summary") },
      path: name.startsWith('"') ? name.slice(1, -1).replace(/\\(["\\])/g, "$1") : name,
      at: Number(line) - 1,
    };
  }

  /** What a commit changed from its first parent, or the working tree from HEAD. */
  changes(revision: string | null): Promise<{ parent: string; files: FileDiff[] } | undefined> {
    return this.#once(`changes ${revision}`, async () => {
      const parent = await this.commitId(revision ? `${revision}^` : "HEAD");
      if (!parent) return undefined;
      const [command = "", ...ends] = revision ? ["diff-tree", "-r", parent, revision] : ["diff-index", parent];
      return { parent, files: parseDiff(await git(this.top, [command, ...PLAIN_DIFF, ...ends, "--"])) };
    });
  }

  #once<T>(key: string, work: () => Promise<T>): Promise<T> {
    if (!this.#known.has(key)) this.#known.set(key, work());
    return this.#known.get(key) as Promise<T>;
  }
}
