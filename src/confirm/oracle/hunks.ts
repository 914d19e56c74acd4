import type { DiffHunk } from "../../syntax/diff.ts";

/** GNU patch lets this many of a hunk's outer context lines differ. */
const MAX_FUZZ = 2;

export interface Fitting {
  /** How a hunk's text becomes bytes. */
  encoding: "utf8" | "latin1";
  /** True if a line that ends in CR LF may match one that ends in LF. */
  ignoresLineEnds: boolean;
  /** Is told of each liberty that was taken. */
  note(liberty: string): void;
}

interface Line {
  mark: string;
  /** The line's bytes as Latin-1, with its line end. */
  text: string;
}

/** Gives the new bytes, or the number of the hunk that does not fit. */
export function applyHunks(bytes: Buffer, hunks: readonly DiffHunk[], fitting: Fitting): Buffer | number {
  const file: string[] = bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
  let shift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const lines = linesOf(hunk, fitting);
    const stated = (hunk.start ?? 1) - 1;
    const fit = place(file, lines, stated + shift, fitting);
    if (!fit) return index + 1;
    const { at, kept, dropped, isLoose } = fit;
    const end = file[at]?.endsWith("\r\n") ? "\r\n" : "\n";
    let next = at;
    const made = kept.flatMap(({ mark, text }) => {
      if (mark === "+") return isLoose ? text.replace(/\r?\n$/, end) : text;
      const own = file[next++] as string;
      return mark === " " ? own : [];
    });
    const rest = file.splice(at).slice(next - at);
    for (const line of [...made, ...rest]) file.push(line);
    shift = at - dropped - stated + hunk.after.length - hunk.before.length;
  }
  const ended = file.map((line, at) => (at < file.length - 1 && !line.endsWith("\n") ? `${line}\n` : line));
  return Buffer.from(ended.join(""), "latin1");
}

function linesOf({ marked, lacksNewline }: DiffHunk, { encoding }: Fitting): Line[] {
  const lastWithout = (mark: string): number => marked.findLastIndex((line) => !line.startsWith(mark));
  const bare = lacksNewline
    ? [lacksNewline !== "after" && lastWithout("+"), lacksNewline !== "before" && lastWithout("-")]
    : [];
  return marked.map((line, at) => ({
    mark: line.charAt(0),
    text: Buffer.from(line.slice(1), encoding).toString("latin1") + (bare.includes(at) ? "" : "\n"),
  }));
}

/** Finds the match nearest to `expected`, with as little fuzz as will do, in the order of Git and GNU patch. */
function place(file: readonly string[], lines: Line[], expected: number, { ignoresLineEnds, note }: Fitting) {
  const isChange = ({ mark }: Line): boolean => mark !== " ";
  const [leading, trailing] = [lines.findIndex(isChange), lines.length - 1 - lines.findLastIndex(isChange)];
  const context = Math.max(leading, trailing);
  const withoutEnd = (line = "\0"): string => line.replace(/\r?\n$/, "");
  for (let fuzz = 0; fuzz <= Math.min(MAX_FUZZ, context); fuzz++) {
    const [dropped, cut] = [Math.max(0, fuzz + leading - context), Math.max(0, fuzz + trailing - context)];
    const kept = lines.slice(dropped, lines.length - cut);
    const old = kept.filter(({ mark }) => mark !== "+");
    const last = file.length - old.length;
    const start = Math.max(0, Math.min(expected + dropped, last));
    for (const isLoose of ignoresLineEnds ? [false, true] : [false]) {
      const fits = (at: number): boolean =>
        at >= 0 &&
        at <= last &&
        old.every(({ text }, by) =>
          isLoose ? withoutEnd(file[at + by]) === withoutEnd(text) : file[at + by] === text,
        );
      // A hunk with context before it and none after it was made at the end of the file.
      let at = trailing === 0 && leading > 0 && fits(last) ? last : undefined;
      for (let by = 0; at === undefined && by <= file.length; by++) at = [start + by, start - by].find(fits);
      if (at === undefined) continue;
      if (fuzz > 0) note(`with fuzz ${fuzz}`);
      if (isLoose) note("with the file's own line ends");
      return { at, kept, dropped, isLoose };
    }
  }
  return undefined;
}
