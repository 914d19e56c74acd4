import { isKnown } from "./placeholders.ts";
import { type Invocation, readOptions } from "./program.ts";
import type { Piece, View } from "./result.ts";
import { sedArguments } from "./sed/sed.ts";
import { grepArguments, lineCount } from "./text-tools.ts";

const END = Number.POSITIVE_INFINITY;
const WHOLE: [number, number] = [1, END];

/** A selection says what a filter does to lines: which of them it keeps, in runs, and whether it numbers them. */
interface Selection {
  files: string[];
  ranges: View["range"][];
  numbering?: View["numbering"];
  /** It keeps scattered lines, which say nothing unless they are numbered. */
  isScattered?: boolean;
}

function sedSelection(args: readonly string[]): Selection | undefined {
  const { options, source, files } = sedArguments(args);
  if (!options.has("n") || !options.only("n", "e", "E") || files.length > 1) return undefined;
  if (/^(\/(\\.|[^/])*\/|\d+),(\/(\\.|[^/])*\/|\+\d+|\$)p$/.test(source) && source.includes("/"))
    return { files, ranges: [null] };
  const ranges: [number, number][] = [];
  for (const part of source.split(/[;\n]/).filter((part) => part.trim())) {
    const [, from, to = from] = /^\s*(\d+)(?:,\s*(\+?\d+|\$))?\s*p\s*$/.exec(part) ?? [];
    if (!to || Number(from) <= (ranges.at(-1)?.[1] ?? 0)) return undefined;
    ranges.push([
      Number(from),
      to === "$" ? END : Math.max(Number(to) + (to.startsWith("+") ? Number(from) : 0), Number(from)),
    ]);
  }
  return { files, ranges };
}

function grepSelection(name: string, args: readonly string[]): Selection | undefined {
  const { options, files } = grepArguments(args);
  const long = ["include", "exclude", "exclude-dir", "line-number", "glob", "type", "no-heading"];
  if (!options.only(..."nrRiEFPeABCwvmsIH#Sgt", ...long)) return undefined;
  const hasContext = options.has("A", "B", "C", "#");
  const isMany =
    files.length > 1 ||
    options.has("H") ||
    ((name === "rg" || options.has("r", "R")) && !/\.\w+$/.test(files[0] ?? ""));
  return {
    files: isMany ? ["*"] : files,
    ranges: [null],
    numbering: options.has("n", "line-number") ? "grep" : undefined,
    isScattered: !hasContext,
  };
}

function selectionOf(name: string, args: readonly string[]): Selection | undefined {
  if (!args.every(isKnown)) return undefined;
  if (name === "sed") return sedSelection(args);
  if (/^(e?grep|rg)$/.test(name)) return grepSelection(name, args);
  if (name === "head" || name === "tail") {
    const { count = "-", files = [] } = lineCount(args) ?? {};
    if (count === "-" || (name === "head" && count.startsWith("-"))) return undefined;
    return {
      files,
      ranges: [name === "head" ? [1, Number(count)] : count.startsWith("+") ? [Math.max(Number(count), 1), END] : null],
    };
  }
  const options = readOptions(args, ["b"]);
  const files = options.operands;
  if (name === "cat" && options.only("n"))
    return { files, ranges: [WHOLE], numbering: options.has("n") ? "cat" : undefined };
  if (name === "nl" && options.only("b") && options.get("b") === "a")
    return { files, ranges: [WHOLE], numbering: "cat" };
  const [, from, to] =
    name === "awk"
      ? (/^NR *>= *(\d+) *&& *NR *<= *(\d+) *(?:\{ *print *(?:\$0)? *\})?$/.exec(files[0] ?? "") ?? [])
      : [];
  return to ? { files: files.slice(1), ranges: [[Number(from), Number(to)]] } : undefined;
}

/** Predicts what a command that only prints parts of files will show. */
export function viewOf({ name, args, host }: Invocation): Piece[] | undefined {
  const { files = [], ranges = [], numbering, isScattered } = selectionOf(name, args) ?? {};
  const moment = host.disk.workspace.timeline.now;
  const [file] = files;
  if (!file || files.length > 1 || file === "-" || (isScattered && !numbering)) return undefined;
  if (file === "*") {
    const resolve = host.resolver();
    return numbering ? [{ kind: "matches", moment, resolve }] : undefined;
  }
  const path = host.resolve(file);
  if (/[*?]|^\/(dev|proc|sys)\//.test(path) || !isKnown(path)) return undefined;
  const saved = name === "cat" && !numbering ? host.repository.savedDiff(path) : undefined;
  return saved ? [saved] : ranges.map((range) => ({ kind: "view", path, moment, range, numbering }));
}

/** Gives what is left of some output after a filter in a pipeline. */
export function narrowView(pieces: Piece[] | undefined, [name = "", ...args]: string[]): Piece[] | undefined {
  const [given, ...others] = pieces ?? [];
  const selection = selectionOf(name, args);
  if (!given || others.length > 0 || !selection || selection.files.length > 0) return undefined;
  const piece: Piece =
    given.kind === "version" && given.moment === 0 ? { ...given, kind: "view", range: WHOLE, isOfStart: true } : given;
  const { ranges, numbering, isScattered } = selection;
  if (piece.kind === "diff")
    return ranges[0]?.[0] === 1 && ranges.length === 1 && !numbering
      ? [{ ...piece, isCut: piece.isCut || name !== "cat" }]
      : undefined;
  if (piece.kind === "matches") return numbering ? undefined : pieces;
  if (piece.kind !== "view" || (numbering && (piece.numbering || piece.range?.[0] !== 1))) return undefined;
  if (isScattered && !numbering && !piece.numbering) return undefined;
  const outer = piece.range;
  const views = ranges.map((inner): View => {
    const range: View["range"] = outer &&
      inner && [outer[0] + inner[0] - 1, Math.min(outer[0] + inner[1] - 1, outer[1])];
    return { ...piece, range, numbering: piece.numbering ?? numbering };
  });
  const size = Number(lineCount(args)?.count);
  if (name !== "tail" || ranges[0] || !outer || outer[1] === END || piece.numbering) return views;
  // `head | tail` gives these lines only if the file is as long as `head` asked for.
  return [{ ...piece, range: [Math.max(outer[1] - Math.abs(size) + 1, outer[0]), outer[1]], mayBeHigher: true }];
}
