import { readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { gitSync } from "../io/git.ts";
import { contentKey } from "../io/hash.ts";
import { isFolder, leadsOut } from "./folder.ts";

/** The repository as it was before a run. */
export interface Base {
  /** Gives a file's text, null if it is absent, or undefined if the path leaves the repository or is no file. */
  read(path: string): string | null | undefined;
  list(): readonly string[];
  /** For a commit, a hash of its files. A name such as `main` can come to mean another commit. */
  hash?: string;
}

/** Opens a folder, or with `FOLDER@REVISION` a commit of the git repository there. */
export function openBase(given: string): Base {
  const marks = [...given.matchAll(/@/g)].map(({ index }) => index);
  const at = isFolder(given) ? given.length : marks.find((index) => isFolder(given.slice(0, index)));
  if (at === undefined) {
    throw new SageError(
      `${given}: no such folder; the base is the repository as it was before the run, as DIR or DIR@REVISION`,
    );
  }
  const base = at === given.length ? folderBase(given) : commitBase(given.slice(0, at), given.slice(at + 1));
  let paths: readonly string[] | undefined;
  return {
    read: (path) => (isAbsolute(path) || path.split("/").includes("..") ? undefined : base.read(path)),
    list: () => (paths ??= base.list()),
    hash: base.hash,
  };
}

function folderBase(folder: string): Base {
  const list = (inside: string): string[] =>
    readdirSync(join(folder, inside), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(inside, entry.name);
      return entry.isDirectory() ? (entry.name === ".git" ? [] : list(path)) : [path];
    });
  const read = (path: string): string | null | undefined => {
    try {
      return leadsOut(folder, path) ? undefined : readFileSync(join(folder, path), "utf8");
    } catch (error) {
      return errorCode(error) === "ENOENT" ? null : undefined;
    }
  };
  return { read, list: () => list("") };
}

function commitBase(folder: string, revision: string): Base {
  const git = (...args: string[]): string => {
    try {
      return gitSync(folder, args);
    } catch (error) {
      throw new SageError(
        `${folder}@${revision}: ${describeError(error)}; name a git repository and one of its revisions`,
      );
    }
  };
  const entries = git("ls-tree", "-rz", "--end-of-options", revision).matchAll(/\d+ blob (\w+)\t([^\0]+)/g);
  const blobs = new Map([...entries].map(([, id = "", path = ""]) => [path, id]));
  const read = (path: string): string | null => {
    const id = blobs.get(path);
    return id ? git("cat-file", "blob", id) : null;
  };
  return { read, list: () => [...blobs.keys()], hash: contentKey([...blobs]) };
}
