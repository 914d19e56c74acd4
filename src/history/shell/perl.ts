import { editInPlace, type Filtered } from "./in-place.ts";
import { CannotFollow, limited, withinTime } from "./limits.ts";
import { isKnown, linesOf } from "./placeholders.ts";
import { FAILED, type Program, readAll, readOptions, UNKNOWN_RESULT } from "./program.ts";
import { perlRegex } from "./regex.ts";
import { longestLiteral } from "./sed/sed.ts";

interface Substitution {
  regex: RegExp;
  /** The replacement consists of plain text and group numbers. */
  parts: (string | number)[];
  isGlobal: boolean;
  /** These are the first and last line that it applies to. */
  lines: [number, number];
}

const BRACED = String.raw`\{((?:\\.|[^\\{}]|\{(?:\\.|[^\\{}])*\})*)\}`;
const STATEMENT = new RegExp(
  String.raw`\s*s(?:${BRACED}\s*${BRACED}|([^\w\s{(\[<'])((?:\\.|(?!\3)[^\\])*)\3((?:\\.|(?!\3)[^\\])*)\3)([gimsx]*)(?:\s+if\s+\$\.\s*==\s*(\d+)|\s+if\s+(\d+)\s*\.\.\s*(\d+))?\s*(?:;\s*|$)`,
  "ys",
);
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const unreadable = (): CannotFollow => new CannotFollow("its script is more than substitutions");

function parse(script: string): Substitution[] {
  const substitutions: Substitution[] = [];
  for (STATEMENT.lastIndex = 0; STATEMENT.lastIndex < script.length; ) {
    const match = STATEMENT.exec(script);
    if (!match || !isKnown(script)) throw unreadable();
    const [pattern = match[1] ?? "", text = match[2] ?? "", flags = "", line, from = line, to = line] = match.slice(4);
    if (/[$@][\w{]/.test(pattern.replace(/\\./gs, ""))) throw unreadable();
    const parts = (text.match(/\$\{\d+\}|\$\d+|\$&|\\x[\da-fA-F]{2}|\\.|[$@].?|[^\\$@]+/gs) ?? []).map((part) => {
      if (/^(\$\{?\d|\\[1-9]|\$&)/.test(part)) return Number(part.replace(/\D/g, ""));
      if (/^(\$.|@[\w{$:]|\\[^\Wntr]$)/s.test(part)) throw unreadable();
      if (!part.startsWith("\\")) return part;
      return part.length > 2
        ? String.fromCharCode(Number.parseInt(part.slice(2), 16))
        : (ESCAPES[part.slice(1)] ?? part.slice(1));
    });
    substitutions.push({
      regex: perlRegex(pattern, flags, "perl"),
      parts,
      isGlobal: flags.includes("g"),
      lines: [Number(from ?? 1), Number(to ?? Number.POSITIVE_INFINITY)],
    });
  }
  return substitutions;
}

function substitute(record: string, number: number, substitutions: readonly Substitution[]): string {
  return substitutions.reduce((text, { regex, parts, isGlobal, lines }) => {
    if (number < lines[0] || number > lines[1]) return text;
    const replaced = text.replace(
      isGlobal ? regex : new RegExp(regex.source, regex.flags.replace("g", "")),
      (...match: unknown[]) => {
        if (!isKnown(String(match[0])))
          throw new CannotFollow("its effect depends on lines that the log had not shown");
        const offsetAt = match.findIndex((item) => typeof item === "number");
        const groups = match.slice(0, offsetAt);
        return parts.map((part) => (typeof part === "number" ? (groups[part] ?? "") : part)).join("");
      },
    );
    return limited(replaced);
  }, record);
}

/** Follows `perl -p` with substitutions, line by line or with `-0` on the whole file. */
export const perl: Program = (invocation) => {
  const isWhole = invocation.args.some((arg) => /^-\w*0(777)?(?!\d)/.test(arg));
  const options = readOptions(
    invocation.args.map((arg) => arg.replace(/^(-[a-z]*)0(777)?(?!\d)/, "$1w")),
    ["e", "E"],
    "i",
  );
  const backup = options.get("i");
  if (backup === undefined && !(invocation.isCaptured && options.has("p"))) {
    invocation.host.notePossibleWrite("a Perl script ran", " ");
    return UNKNOWN_RESULT;
  }
  if (/ at -e line \d/.test(invocation.host.output) && invocation.host.exitCode !== 0) return FAILED;
  const script = ["e", "E"].flatMap((name) => options.flags.get(name) ?? []).join("\n");
  invocation.host.disk.noteLineNumbers(script);
  const filter = (text: string): Filtered => {
    if (!options.has("p") || !options.only("p", "i", "e", "E", "w")) throw unreadable();
    return withinTime(() => {
      const slurp = /^\s*BEGIN\s*\{\s*undef \$\/;?\s*\}/;
      const substitutions = parse(script.replace(slurp, ""));
      const records = isWhole || slurp.test(script) ? [text].filter(Boolean) : linesOf(text);
      const edited = records.map((record, at) =>
        record.length === 4 && !isKnown(record) ? record : substitute(record, at + 1, substitutions),
      );
      const templates = substitutions.map(({ parts }) => parts.map((part) => (typeof part === "number" ? "\n" : part)));
      const leaves = templates.map((parts) => longestLiteral([parts.join("")]));
      return { text: edited.join(""), leaves: isKnown(text) ? undefined : leaves };
    });
  };
  if (backup !== undefined) return editInPlace(invocation, options.operands, backup, filter);
  const text = readAll(invocation, options.operands);
  return text === null ? UNKNOWN_RESULT : { out: filter(text).text, status: 0 };
};
