import { isUtf8 } from "node:buffer";
import { constants, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";

/** Larger files are generated or data, and keeping each version of them would fill the disk. */
const MAX_TEXT_BYTES = 4 << 20;

/** Content is a file's text, null if the file is absent, or the reason why it is not kept as text. */
export type Content = string | null | { skipped: string };

/** The files under a folder that git would not ignore. Paths are relative to it, with forward slashes. */
export class WorkingTree {
  readonly root: string;
  readonly #excluded: readonly string[];
  /** The repository's top folder, whose rules also hold in a folder below it. */
  readonly #top: string;
  readonly #rules = new Map<string, Ignore>();

  /** The paths in `excluded` are absolute. */
  constructor(root: string, excluded: readonly string[] = []) {
    this.root = root;
    this.#excluded = excluded;
    let top = root;
    while (!existsSync(join(top, ".git")) && top !== dirname(top)) top = dirname(top);
    this.#top = existsSync(join(top, ".git")) ? top : root;
  }

  pathOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, "/");
  }

  /** Whether a file or folder is left out, given that the folders above it are not. */
  ignores(absolute: string, isFolder: boolean): boolean {
    if (absolute === this.root) return false;
    if (absolute.endsWith(`${sep}.git`) || this.#excluded.includes(absolute)) return true;
    // The nearest .gitignore with a rule for the path decides.
    for (let folder = dirname(absolute); ; folder = dirname(folder)) {
      const { ignored, unignored } = this.#rulesIn(folder).test(
        relative(folder, absolute).replaceAll(sep, "/") + (isFolder ? "/" : ""),
      );
      if (ignored || unignored || folder === this.#top) return ignored;
    }
  }

  *files(folder: string = this.root): Generator<string> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const absolute = join(folder, entry.name);
      if (this.ignores(absolute, entry.isDirectory())) continue;
      if (entry.isDirectory()) yield* this.files(absolute);
      else if (entry.isFile() || entry.isSymbolicLink()) yield this.pathOf(absolute);
    }
  }

  /** Links are copied as links, and never followed. */
  copyTo(target: string): void {
    mkdirSync(target, { recursive: true });
    const options = { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    for (const path of this.files()) cpSync(join(this.root, path), join(target, path), options);
  }

  #rulesIn(folder: string): Ignore {
    let rules = this.#rules.get(folder);
    if (!rules) {
      const files = [...(folder === this.#top ? [".git/info/exclude"] : []), ".gitignore"];
      rules = ignore({ ignorecase: false, allowRelativePaths: true });
      for (const content of files.map((file) => readContent(join(folder, file))))
        if (typeof content === "string") rules.add(content);
      this.#rules.set(folder, rules);
    }
    return rules;
  }
}

export function readContent(path: string): Content {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return null;
    if (!stats.isFile()) return { skipped: "it is a link or a special file" };
    if (stats.size > MAX_TEXT_BYTES) return { skipped: `it is larger than ${MAX_TEXT_BYTES >> 20} MB` };
    const bytes = readFileSync(path);
    return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString("utf8") : { skipped: "it is not UTF-8 text" };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" || code === "ENOTDIR" ? null : { skipped: `it cannot be read (${code})` };
  }
}
