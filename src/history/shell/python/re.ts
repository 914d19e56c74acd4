import { unescapePython } from "../../../syntax/python-literal.ts";
import { CannotFollow, limited } from "../limits.ts";
import { isKnown } from "../placeholders.ts";
import { perlRegex } from "../regex.ts";
import { escapeRegex } from "../words.ts";
import { type Callable, integer, PythonObject, Raised, text, type Value } from "./values.ts";

const FLAGS = { I: 2, IGNORECASE: 2, M: 8, MULTILINE: 8, S: 16, DOTALL: 16, X: 64, VERBOSE: 64 };

function matchOf(match: RegExpExecArray | null | undefined): Value {
  if (!match) return null;
  const group = (name: Value = 0): Value =>
    (typeof name === "string" ? match.groups?.[name] : match[integer(name)]) ?? null;
  const span = (name: Value = 0): number[] => match.indices?.[integer(name)] ?? [-1, -1];
  return new PythonObject({
    group: ([name, ...more]) => (more.length > 0 ? [name, ...more].map(group) : group(name)),
    __getitem__: ([name]) => group(name),
    groups: () => match.slice(1).map((part) => part ?? null),
    start: ([name]) => span(name)[0],
    end: ([name]) => span(name)[1],
    span: ([name]) => [...span(name)],
  });
}

function fillIn(template: string, match: RegExpExecArray): string {
  return template.replace(/\\(?:g<(\w+)>|([1-9]\d?)|.)/gs, (whole, name?: string, number?: string) => {
    const key = name ?? number;
    if (key !== undefined) return (/^\d/.test(key) ? match[Number(key)] : match.groups?.[key]) ?? "";
    if (/^\\[^\Wabfnrtv\d_]$/.test(whole)) throw new Raised("error");
    return /["'\n]/.test(whole) ? whole : unescapePython(whole);
  });
}

function compiled(pattern: Value, flags: Value = 0): PythonObject {
  if (pattern instanceof PythonObject) return pattern;
  const letters = Object.entries(FLAGS).flatMap(([name, bit]) =>
    name.length === 1 && integer(flags) & bit ? name.toLowerCase() : [],
  );
  const plain = perlRegex(text(pattern), letters.join(""), "python");
  const regex = new RegExp(plain.source, `${plain.flags}d`);
  const all = (subject: Value): RegExpExecArray[] => [...text(subject).matchAll(regex)];
  const subn: Callable = ([typed, subject, most], named) => {
    const matches = all(subject).slice(0, integer(most ?? named.get("count") ?? 0) || undefined);
    let [result, copied] = ["", 0];
    for (const match of matches) {
      if (!isKnown(match[0])) throw new CannotFollow("its effect depends on lines that the log had not shown");
      const piece = typeof typed === "function" ? text(typed([matchOf(match)], new Map())) : fillIn(text(typed), match);
      result = limited(result + text(subject).slice(copied, match.index) + piece);
      copied = match.index + match[0].length;
    }
    return [result + text(subject).slice(copied), matches.length];
  };
  return new PythonObject({
    search: ([subject, from]) => (from === undefined ? matchOf(all(subject)[0]) : undefined),
    match: ([subject]) => matchOf(new RegExp(regex.source, regex.flags.replace("g", "y")).exec(text(subject))),
    finditer: ([subject]) => all(subject).map(matchOf),
    findall: ([subject]) => all(subject).map((match) => (match.length > 2 ? match.slice(1) : (match.at(-1) ?? ""))),
    subn,
    sub: (args, named) => (subn(args, named) as Value[])[0],
  });
}

/** The module's functions are a pattern's methods, with the flags after `arity` other arguments. */
const viaPattern =
  (name: string, arity: number): Callable =>
  ([pattern, ...args], named) =>
    (compiled(pattern, args[arity] ?? named.get("flags")).get(name) as Callable)(args.slice(0, arity), named);

export const re = new PythonObject({
  ...FLAGS,
  ...Object.fromEntries(["search", "match", "finditer", "findall"].map((name) => [name, viaPattern(name, 1)])),
  sub: viaPattern("sub", 3),
  subn: viaPattern("subn", 3),
  compile: ([pattern, flags], named) => compiled(pattern, flags ?? named.get("flags")),
  escape: ([value]) => escapeRegex(text(value)),
});
