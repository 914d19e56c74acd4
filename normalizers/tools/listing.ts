// Reads what a reader of unknown make shows of a file.
import { isClipMark } from "../../src/text/clipping.ts";
import type { Window } from "../../src/trace/operations.ts";
import { readListing, withoutPhantomLine } from "./numbered.ts";
import { reportsFailure } from "./outcome.ts";

const SEPARATORS = ["\t", "→", " *[|│]", ":", "\\]", "\\.", "\\)", " "];
const PATH_ONLY = /^(?:\[\w+\] )?[\w@.-]*[/.][\w@./-]*$/;
const TOTAL = /(\d+) (?:lines (?:in )?total|total lines)|total(?: lines)?\W+(\d+)|\d (?:of|out of) (\d+)/i;
const HAS_MORE =
  /\b(more|remaining|further) lines\b|\blines? (remain|below|not shown)|\bto (see|read|view) (more|the rest)/i;

/** Learns how a tool numbers lines from all that it printed, since one listing cannot tell padding from indentation. */
export function numberingOf(results: readonly string[]): RegExp | undefined {
  const lines = results.flatMap((result) => result.split("\n", 300)).filter((line) => line.trim());
  for (const separator of SEPARATORS) {
    const prefix = `^[ >[]*(?:L|Line )?(\\d+)(?:${separator}|$)`;
    const pattern = new RegExp(prefix);
    const found = lines.map((line) => pattern.exec(line));
    const runs = found.filter((match, at) => match && Number(match[1]) === Number(found[at - 1]?.[1]) + 1).length;
    const texts = found.flatMap((match) => match?.input.slice(match[0].length) || []);
    if (runs === 0 || texts.length === 0 || runs < (lines.length - 4 * results.length) / 2) continue;
    const isPadded = !/[\t→]/.test(separator) && texts.every((text) => /^[ \t]/.test(text));
    return isPadded ? new RegExp(`${prefix}[ \\t]?`) : pattern;
  }
  return undefined;
}

export interface Reading {
  /** This is the result as the tool gave it, and `output` is that without its wrapping. */
  result: string;
  output: string;
  start?: number;
  end?: number;
  /** The call asked for the whole file. */
  asksForAll: boolean;
}

export function windowsShown(reading: Reading, numbering: RegExp | undefined): Window[] {
  const { result, output, start, asksForAll } = reading;
  const windows = numbering ? numberedWindows(output, numbering, start) : plainWindows(reading);
  const [only] = windows;
  if (!only?.start || windows.length > 1) return windows.map(withoutPhantomLine);

  const shown = new Set(only.lines);
  const notes = result.split("\n").filter((line) => (numbering ? !numbering.test(line) : !shown.has(line)));
  const total = Number(TOTAL.exec(notes.join("\n"))?.slice(1).find(Boolean));
  const { lines } = withoutPhantomLine(only);
  // A reader that clips without saying so stops at a round number.
  const isRound = lines.length % 50 === 0 || output.length % 500 === 0 || output.length % 1024 === 0;
  const isCut =
    isRound || output.split("\n").some(isClipMark) || notes.some((line) => isClipMark(line) || HAS_MORE.test(line));
  const isLast = total
    ? only.start + only.lines.length > total && only.start + lines.length <= total + 1
    : asksForAll && only.start === 1 && !isCut;
  return [isLast ? { ...only, lines: [...lines, ""], reachesEnd: true } : { ...only, lines }];
}

function numberedWindows(output: string, numbering: RegExp, asked = 1): Window[] {
  const { windows } = readListing(output, numbering);
  const [first] = windows;
  // Some readers number from 0, and some number each excerpt from 1. Neither tells the file's own numbers.
  const isFromZero = output.split("\n", 8).some((line) => Number(numbering.exec(line)?.[1]) === 0);
  const isOwn = !isFromZero && !(first?.start === 1 && first.lines.length < asked);
  return isOwn || asked <= 1 ? windows : windows.map(({ lines }) => ({ start: null, lines }));
}

function plainWindows({ output, start, end, asksForAll }: Reading): Window[] {
  if (!output.trim().includes("\n") || reportsFailure(output)) return [];
  const lines = output.split(/\r?\n/);
  // Readers list a folder when they are given one.
  if (lines.filter((line) => PATH_ONLY.test(line)).length > lines.filter(Boolean).length / 2) return [];
  const cut = lines.findIndex((line) => isClipMark(line) || (/^[[(<.]/.test(line) && HAS_MORE.test(line)));
  const size = withoutPhantomLine({ start: null, lines }).lines.length;
  const isPlaced = asksForAll || (start !== undefined && start > 0 && end !== undefined && size === end - start + 1);
  const kept = cut < 0 ? lines : lines.slice(0, Math.max(lines.slice(0, cut).findLastIndex(Boolean), 0));
  return [{ start: isPlaced ? (start ?? 1) : null, lines: kept }];
}
