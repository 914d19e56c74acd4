import { posix } from "node:path";
import { unescapePython } from "../../syntax/python-literal.ts";
import type { Line } from "../line.ts";
import { CannotFollow, limited, withinTime } from "./limits.ts";
import { GAP, isKnown, linesOf, UNKNOWN } from "./placeholders.ts";
import { type Invocation, type Options, type Program, readAll, readOptions, UNKNOWN_RESULT } from "./program.ts";
import { posixRegex } from "./regex.ts";
import type { Result } from "./result.ts";
import { escapeRegex, globSource, matching } from "./words.ts";

const printed = (out: string): Result => ({ out, status: 0 });

function withEscapes(text: string, isFormat: boolean): string {
  return text.replace(
    isFormat ? /\\([0-7]{1,3}|x[\da-fA-F]{1,2}|.)/gs : /\\(0[0-7]{0,3}|x[\da-fA-F]{1,2}|.)/gs,
    (whole, code: string) => {
      if (/^[0-7]|^x./.test(code)) {
        const byte = code[0] === "x" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8);
        return byte < 128 ? String.fromCharCode(byte) : UNKNOWN;
      }
      if (/[abfnrtv\\]/.test(code)) return unescapePython(whole);
      return code === "e" ? "\x1b" : /[cuU]/.test(code) ? UNKNOWN : isFormat && /["'?]/.test(code) ? code : whole;
    },
  );
}

export const echo: Program = ({ args }) => {
  const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, first < 0 ? undefined : first).join("");
  const text = first < 0 ? "" : args.slice(first).join(" ");
  return printed((/e[^E]*$/.test(flags) ? withEscapes(text, false) : text) + (flags.includes("n") ? "" : "\n"));
};

export const printf: Program = ({ args }) => {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  const parts = format.split(/(%-?\d{0,3}.?)/s);
  if (args[0]?.match(/^-[^-]/) || parts.some((part, at) => at % 2 === 1 && !/^%(-?([1-9]\d*)?[sdb]|%)$/.test(part)))
    return UNKNOWN_RESULT;
  const convert = (part: string): string => {
    if (part === "%%") return "%";
    const value = values.shift() ?? "";
    const text = part.endsWith("b")
      ? withEscapes(value, false)
      : part.endsWith("s")
        ? value
        : /^(-?[1-9]\d*|0?)$/.test(value)
          ? value || "0"
          : UNKNOWN;
    const width = Number(part.slice(1, -1));
    return width < 0 ? text.padEnd(-width) : text.padStart(width);
  };
  let out = "";
  let left: number;
  do {
    left = values.length;
    out = limited(out + parts.map((part, at) => (at % 2 === 1 ? convert(part) : withEscapes(part, true))).join(""));
  } while (values.length > 0 && values.length < left);
  return printed(out);
};

export const cat: Program = (invocation) => {
  const { flags, operands } = readOptions(invocation.args);
  if (flags.size > 0 || (operands.length > 0 && !invocation.isCaptured)) return UNKNOWN_RESULT;
  const out = readAll(invocation, operands);
  return { out, status: out === null ? undefined : 0 };
};

/** Reads the signed count of `head` or `tail`. Gives undefined if it works on bytes or follows a file. */
export function lineCount(args: readonly string[]): { count: string; files: string[] } | undefined {
  const options = readOptions(args, ["n", "lines"]);
  const count = options.get("n", "lines", "#") ?? options.operands.find((word) => /^\+\d+$/.test(word)) ?? "10";
  const files = options.operands.filter((word) => word !== count);
  return options.only("n", "lines", "#") && /^[+-]?\d+$/.test(count) && files.length <= 1
    ? { count, files }
    : undefined;
}

export const headOrTail: Program = (invocation) => {
  const { count, files } = lineCount(invocation.args) ?? {};
  if (!count || !files || !invocation.isCaptured) return UNKNOWN_RESULT;
  invocation.host.disk.noteLineNumbers(count);
  const text = readAll(invocation, files);
  if (text === null) return UNKNOWN_RESULT;
  const lines = linesOf(text);
  const size = Math.abs(Number(count));
  const isHead = invocation.name === "head";
  const isFromEnd = isHead ? count.startsWith("-") : !count.startsWith("+");
  const cut = Math.max(isFromEnd ? lines.length - size : isHead ? size : size - 1, 0);
  if ((isFromEnd ? lines.slice(cut) : lines.slice(0, cut)).some((line) => line.startsWith(GAP))) return UNKNOWN_RESULT;
  return printed((isHead ? lines.slice(0, cut) : lines.slice(cut)).join(""));
};

export const tee: Program = ({ args, input, host }) => {
  const options = readOptions(args);
  const out = input();
  for (const path of options.operands.filter(isKnown).map((file) => host.resolve(file))) {
    if (options.has("a", "append")) host.disk.append(path, out);
    else host.disk.write(path, out);
  }
  return { out, status: 0 };
};

export function grepArguments(args: readonly string[]): { options: Options; patterns: string[]; files: string[] } {
  const options = readOptions(args, [..."efABCmgt", "include", "exclude", "exclude-dir", "glob", "type"]);
  const files = [...options.operands];
  return { options, patterns: options.flags.get("e") ?? files.splice(0, 1), files };
}

function grepPatterns({ name, args }: Invocation): RegExp[] {
  const { options, patterns } = grepArguments(args);
  return patterns
    .flatMap((pattern) => pattern.split("\n"))
    .map((pattern) => {
      const { source } = options.has("F")
        ? new RegExp(escapeRegex(pattern))
        : posixRegex(pattern, options.has("E") || name === "egrep");
      return new RegExp(options.has("x") ? `^(?:${source})$` : source, options.has("i") ? "i" : "");
    });
}

/** Follows `grep -l` over the files that are known by name and their known lines. */
function filesThatMatch(invocation: Invocation): Result {
  const { host } = invocation;
  const { options, files } = grepArguments(invocation.args);
  const included = new RegExp(
    `(^|/)(${(options.flags.get("include") ?? ["*"]).map((glob) => globSource(glob)).join("|")})$`,
  );
  const candidates = (files.length > 0 ? files : ["."]).flatMap((word) => {
    const folder = host.resolve(word);
    const inside = host.disk
      .inside(folder)
      .map((path) => posix.join(word, folder === "." ? path : path.slice(folder.length)));
    return inside.length > 0 ? inside : [word];
  });
  const weaves = matching(included, () => candidates.filter((name) => included.test(name))).map(
    (name) => [name, host.disk.workspace.open(host.resolve(name)).weave] as const,
  );
  const regexes = grepPatterns(invocation);
  const matches = ({ text }: Line): boolean => text !== null && regexes.some((regex) => regex.test(text));
  const names = withinTime(() =>
    weaves.flatMap(([name, { segments }]) => (segments.some(({ live }) => live.some(matches)) ? `${name}\n` : [])),
  );
  if (!host.disk.isListed)
    host.notePossibleWrite("a command ran on files that a search chose, which the log does not name");
  return printed(names.join(""));
}

export const grep: Program = (invocation) => {
  const { options, patterns, files } = grepArguments(invocation.args);
  if (invocation.isCaptured && options.has("l") && options.only(..."rRlEFie", "include"))
    return filesThatMatch(invocation);
  const isNeeded = invocation.isCaptured || options.has("q");
  if (!isNeeded || files.length > 1 || !options.only(..."eEFinqvcmx") || !patterns.every(isKnown))
    return UNKNOWN_RESULT;
  const text = readAll(invocation, files);
  if (text === null) return UNKNOWN_RESULT;
  const regexes = grepPatterns(invocation);
  const lines = linesOf(text).map((line) => line.replace(/\n$/, ""));
  const isKept = (line: string): boolean =>
    (isKnown(line) && regexes.some((regex) => regex.test(line))) !== options.has("v");
  const kept = withinTime(() => [...lines.entries()].filter(([, line]) => isKept(line))).slice(
    0,
    Number(options.get("m") ?? lines.length),
  );
  if (!isKnown(text) && (kept.length === 0 || options.has("c"))) return UNKNOWN_RESULT;
  if (options.has("n") && lines.slice(0, kept.at(-1)?.[0]).some((line) => line.startsWith(GAP))) return UNKNOWN_RESULT;
  if (!isKnown(text) && !options.has("q"))
    invocation.host.disk.doubt ??= { reason: "grep went over lines that the log had not shown" };
  const out = options.has("c")
    ? `${kept.length}\n`
    : kept.map(([at, line]) => `${options.has("n") ? `${at + 1}:` : ""}${line}\n`).join("");
  return { out: options.has("q") ? "" : out, status: Number(kept.length === 0) };
};

export const cut: Program = (invocation) => {
  const options = readOptions(invocation.args, ["d", "f"]);
  const field = Number(options.get("f"));
  const text =
    invocation.isCaptured && field > 0 && options.only("d", "f") ? readAll(invocation, options.operands) : null;
  if (text === null || !isKnown(text)) return UNKNOWN_RESULT;
  const rows = linesOf(text).map((line) => line.replace(/\n$/, "").split(options.get("d") ?? "\t"));
  return printed(rows.map((row) => `${row.length === 1 ? row[0] : (row[field - 1] ?? "")}\n`).join(""));
};

export const wc: Program = (invocation) => {
  const text = invocation.isCaptured && invocation.args.join() === "-l" ? invocation.input() : null;
  return text === null || text.includes(GAP) ? UNKNOWN_RESULT : printed(`${text.split("\n").length - 1}\n`);
};

export const seq: Program = ({ args }) => {
  const [from = 1, to = 0] = args.length === 1 ? [1, Number(args[0])] : args.map(Number);
  if (args.length > 2 || !Number.isInteger(to - from)) return UNKNOWN_RESULT;
  if (to - from > 100_000) throw new CannotFollow("it grew too large and was cut off");
  return printed(Array.from({ length: to - from + 1 }, (_, step) => `${from + step}\n`).join(""));
};
