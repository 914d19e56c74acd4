import type { Window } from "../../src/trace/operations.ts";

const [TAB, SPACE, ZERO] = [9, 32, 48];
const CLIPPED = /<response clipped>|\[\.\.\. Observation truncated/;
/** SWE-agent's outline of a large file gives a stretch of lines one number. */
const ELIDED = /^\s*\.\.\. eliding lines \d+-\d+ \.\.\.$/;

export interface Listing {
  windows: Window[];
  /** Some of the output is missing. The line that the cut runs through is left out of the windows. */
  clipped: boolean;
}

/** Reads the numbered lines in a tool's output, by default those of `cat -n`, as runs of consecutive lines. */
export function readListing(output: string, numbered?: RegExp): Listing {
  const windows: Window[] = [];
  const mayBeClipped = CLIPPED.test(output);
  const mayBeElided = /\.\.\. eliding lines /.test(output);
  let clipped = false;
  let current: Window | undefined;
  let next = 0;
  for (let start = 0, end = 0; start <= output.length; start = end + 1) {
    end = output.indexOf("\n", start);
    if (end < 0) end = output.length;
    const line = numbered ? byPattern(output.slice(start, end), numbered) : asCatPrints(output, start, end);
    if (mayBeClipped && CLIPPED.test(output.slice(start, end))) {
      clipped = true;
      if (!line) current?.lines.pop();
      current = undefined;
    } else if (line && mayBeElided && ELIDED.test(line.text)) clipped = true;
    else if (line) {
      if (!current || line.number !== next) {
        current = { start: Math.max(line.number, 1), lines: [] };
        windows.push(current);
      }
      current.lines.push(line.text);
      next = line.number + 1;
    }
  }
  return { windows, clipped };
}

type Numbered = { number: number; text: string } | undefined;

function byPattern(line: string, numbered: RegExp): Numbered {
  const match = numbered.exec(line);
  return match ? { number: Number(match[1]), text: line.slice(match[0].length) } : undefined;
}

/** Reads a line that starts with spaces, digits and a tab. Many logs are mostly such lines, and a pattern is slower. */
function asCatPrints(output: string, start: number, end: number): Numbered {
  let at = start;
  while (at < end && output.charCodeAt(at) === SPACE) at += 1;
  const first = at;
  let number = 0;
  for (; at < end; at += 1) {
    const digit = output.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9)
      return at > first && digit === TAB - ZERO ? { number, text: output.slice(at + 1, end) } : undefined;
    number = number * 10 + digit;
  }
  return undefined;
}

/** Editors number the empty string after a window's last newline as if it were a line, so it proves nothing. */
export function withoutPhantomLine(window: Window): Window {
  return window.lines.at(-1) === "" ? { ...window, lines: window.lines.slice(0, -1) } : window;
}
