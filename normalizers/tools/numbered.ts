import { isClipMark, MAY_BE_CLIPPED } from "../../src/text/clipping.ts";
import type { Window } from "../../src/trace/operations.ts";

const CAT_NUMBER = /^ *(\d+)\t/;
/** In a numbered line, any other mark may be the file's own text. */
const CLIPPED =
  /<response clipped>|\[\.\.\. Observation truncated|(\.\.\.|…) ?[[(<]?[\w ]{0,20}truncated[\w .]*[\])>]?$/;
/** SWE-agent's outline of a large file gives a stretch of lines one number. */
const ELIDED = /^\s*\.\.\. eliding lines \d+-\d+ \.\.\.$/;

export interface Listing {
  windows: Window[];
  /** Some of the output is missing. The line that the cut runs through is left out of the windows. */
  clipped: boolean;
}

/** Reads the numbered lines in a tool's output, by default those of `cat -n`, as runs of consecutive lines. */
export function readListing(output: string, numbered: RegExp = CAT_NUMBER): Listing {
  const windows: Window[] = [];
  const mayBeClipped = MAY_BE_CLIPPED.test(output);
  let clipped = false;
  let current: Window | undefined;
  let next = 0;
  let afterCut: number | undefined;
  for (const line of output.split("\n")) {
    const [prefix, digits] = numbered.exec(line) ?? [];
    const text = line.slice(prefix?.length);
    if (mayBeClipped && (prefix ? CLIPPED.test(line) : isClipMark(line))) {
      clipped = true;
      if (prefix && line.includes("<response clipped>")) afterCut = Number(digits) + 1;
      if (!prefix && !/\blines\b/.test(line)) current?.lines.pop();
      current = undefined;
    } else if (prefix && ELIDED.test(text)) clipped = true;
    else if (prefix) {
      const number = Number(digits);
      // Numbers that run on across a cut were given after the middle was taken out, so they are not the file's.
      if (number === afterCut) break;
      if (!current || number !== next) {
        current = { start: Math.max(number, 1), lines: [] };
        windows.push(current);
      }
      current.lines.push(text);
      next = number + 1;
    }
  }
  return { windows, clipped };
}

/** Editors number the empty string after a window's last newline as if it were a line, so it proves nothing. */
export function withoutPhantomLine(window: Window): Window {
  return window.lines.at(-1) === "" ? { ...window, lines: window.lines.slice(0, -1) } : window;
}
