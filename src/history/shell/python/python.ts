import { posix } from "node:path";
import { isDistinctive } from "../../line.ts";
import { placeUnnumbered } from "../../unplaced.ts";
import { isDevice } from "../disk.ts";
import { CannotFollow, withinTime } from "../limits.ts";
import { isKnown, UNKNOWN } from "../placeholders.ts";
import { FAILED, type Host, type Invocation, type Program, UNKNOWN_RESULT } from "../program.ts";
import { Library } from "./library.ts";
import { StatementRunner } from "./statements.ts";
import { copyTree, descendants, field, type SyntaxNode } from "./tree.ts";
import { Raised, shown } from "./values.ts";

/** Matches Python that could write a file by name. Other scripts are not interpreted. */
const WRITES_FILE =
  /open\([^\n]*["'](?:[wax]|r\+)[bt+]*["']|\.write_(?:text|bytes)\(|inplace\s*=|shutil\.(?:copy|move)|os\.(?:rename|replace)\(/;
const SAYS_MISSED =
  /not found|(could ?n[o']t|did ?n[o']t|cannot|unable to) (find|locate|match)|no (match|change)|failed to|Traceback/i;
const MAX_ASSUMPTIONS = 20;

interface ScriptRun {
  library: Library;
  runner: StatementRunner;
  /** This says why the script was not followed to its end. */
  error?: CannotFollow | Raised;
}

function sourceOf({ args, input, host }: Invocation): { source: string | null; label: string; argv: string[] } {
  const first = args.findIndex((arg) => !/^-[uBIOsSEq]+$/.test(arg));
  const [script = "-", ...rest] = first < 0 ? [] : args.slice(first);
  if (script === "-c") return { source: rest[0] ?? null, label: "<string>", argv: ["-c", ...rest.slice(1)] };
  const source = script === "-" ? input() : host.disk.readWritten(host.resolve(script));
  return { source, label: script === "-" ? "<stdin>" : posix.basename(script), argv: [script, ...rest] };
}

/** Interprets a Python script that reads, changes and writes text, over the files in memory. */
export const python: Program = (invocation) => {
  const { host } = invocation;
  const { source, label, argv } = sourceOf(invocation);
  if (source === null || !(WRITES_FILE.test(source) || (invocation.isCaptured && /sys\.stdin|open\(/.test(source))))
    return UNKNOWN_RESULT;
  // Most scripts that write are tests, which write into folders of their own.
  const outsideStrings = source.split(/'''|"""/).filter((_, at) => at % 2 === 0);
  const isTest = /^\s*(import|from) .*\b(tempfile|unittest|pytest)\b/m.test(outsideStrings.join(""));
  const namesTarget = /open\(\s*["'](?!\/tmp\/)[^"']+["'],\s*["'][wa]/.test(source);
  if (isTest && !namesTarget && ![...host.disk.workspace.files.keys()].some((path) => source.includes(path)))
    return UNKNOWN_RESULT;
  const frames = [...host.output.matchAll(/^ *File "([^"]*)", line (\d+)/gm)].filter(
    ([, file = ""]) => posix.basename(file) === label,
  );
  if (frames.length > 0 && !host.output.includes("Traceback")) return FAILED;
  const tree = isKnown(source)
    ? host.parsePython?.(source, (root) => (root.hasError ? undefined : copyTree(root, source)))
    : undefined;
  if (!tree) {
    markNamedUnrecovered(host, source, "a Python script that could not be read may have written it");
    return UNKNOWN_RESULT;
  }
  for (const { type, text } of descendants(tree)) if (type === "integer") host.disk.noteLineNumbers(text);
  const attempt = (): ScriptRun => {
    const library = new Library(invocation, argv);
    const runner = new StatementRunner(library, frames.length > 0 ? Number(frames.at(-1)?.[2]) : undefined);
    try {
      withinTime(() => runner.block(tree, library.builtins()));
      return { library, runner };
    } catch (error) {
      if (error instanceof CannotFollow || error instanceof Raised) return { library, runner, error };
      throw error;
    }
  };
  let result = attempt();
  for (let round = 0; round < MAX_ASSUMPTIONS && assumeQuotedLines(host, result); round++) result = attempt();
  const { library, runner, error } = result;
  const hasDied = error instanceof Raised && error.message !== "";
  // The script cannot have died where the log shows that it went on.
  const fault =
    error instanceof CannotFollow
      ? error.message
      : hasDied && frames.length === 0 && (error.message !== "SystemExit" || host.exitCode === 0)
        ? "it took a turn that the log does not bear out"
        : undefined;
  if (runner.misses.length > 0 && !SAYS_MISSED.test(host.output))
    host.disk.doubt ??= { reason: "a Python script looked for text among lines that the log had not shown" };
  for (const [path, text] of library.written) {
    if (isDevice(path) || (fault && library.unclosed.has(path))) continue;
    const metUnknownLines = text !== null && !isKnown(text) && text === library.read.get(path);
    if (text === null) host.disk.remove(path);
    else if (metUnknownLines)
      host.disk.markUnrecovered(path, "a Python script looked for text among lines that the log had not shown");
    else if (text !== library.read.get(path)) host.disk.write(path, text, library.read.has(path) ? "python" : "put");
  }
  const isPartial = [...library.read.values()].some((text) => !isKnown(text));
  if (fault || (isPartial && library.written.size === 0 && !SAYS_MISSED.test(host.output))) {
    const reason = `a Python script was not followed: ${fault ?? "it depends on lines that the log had not shown"}`;
    host.notePossibleWrite(reason, source);
    for (const path of new Set([...library.unclosed, ...targets(tree, result, host)].filter((path) => !isDevice(path))))
      host.disk.markUnrecovered(path, reason);
    if (fault) return UNKNOWN_RESULT;
  }
  return {
    out: library.printed.includes(UNKNOWN) || hasDied ? null : library.printed,
    status: Number(hasDied),
    shows: [{ kind: "other" }],
  };
};

/** A script that quotes some lines of a partly known file, and does not say that it missed them, shows that they were there. */
function assumeQuotedLines(host: Host, { library, runner }: ScriptRun): boolean {
  if (SAYS_MISSED.test(host.output)) return false;
  return runner.misses.some(({ wanted, isTested }) => {
    const [path, ...others] = [...library.read].flatMap(([name, text]) => (isKnown(text) ? [] : name));
    const lines = wanted.replace(/^\n|\n$/g, "").split("\n");
    const isOld = runner.misses.some((miss) => miss.wanted === wanted && !miss.isTested);
    if (!path || others.length > 0 || !isOld || !isKnown(wanted) || !lines.some(isDistinctive)) return false;
    if (library.read.get(path)?.includes(lines.join("\n"))) return false;
    const { weave } = host.disk.workspace.open(path);
    const count = weave.unplaced.length;
    placeUnnumbered(weave, lines);
    // Lines that are known in part and fit nowhere were misquoted.
    const isMisquoted =
      lines.filter((line) => isDistinctive(line) && library.read.get(path)?.includes(line)).length * 2 > lines.length;
    if (weave.unplaced.length > count && (isMisquoted || weave.bounded)) return !weave.unplaced.pop();
    if (!isTested) host.disk.doubt ??= { reason: "a Python script replaced text that the log had not shown" };
    return true;
  });
}

/** Lists the plainly named files that a script was still to write when replay stopped following it. */
function targets(tree: SyntaxNode, { library, runner }: ScriptRun, host: Host): string[] {
  const calls = descendants(tree).filter(({ type, text }) => type === "call" && WRITES_FILE.test(text));
  const names = calls.flatMap((call) => {
    const callee = field(call, "function") as SyntaxNode;
    const node =
      /^(\w+\.)?open$/.test(callee.text) && !/^["'][wa]/.test(field(call, "arguments")?.text.slice(1) ?? "")
        ? field(call, "arguments")?.children[0]
        : field(callee, "object");
    const literal = /^(?:\w+\()?["']([^"'{}]+)["']\)?$/.exec(node?.text ?? "")?.[1];
    return literal ?? (node?.type === "identifier" ? shown(runner.names.get(node.text)) : undefined) ?? [];
  });
  return names
    .map((name) => host.resolve(name))
    .filter((path) => isKnown(path) && !library.written.has(path) && !/^\/(tmp|dev)\//.test(path));
}

function markNamedUnrecovered(host: Host, source: string, reason: string): void {
  host.notePossibleWrite(reason, source);
  for (const path of [...host.disk.workspace.files.keys()].filter((path) => source.includes(path)))
    host.disk.markUnrecovered(path, reason);
}
