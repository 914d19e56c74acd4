import { editInPlace, type Filtered } from "../in-place.ts";
import { CannotFollow, withinTime } from "../limits.ts";
import { isKnown } from "../placeholders.ts";
import { errorLine, FAILED, type Options, type Program, readAll, readOptions, UNKNOWN_RESULT } from "../program.ts";
import { SedRun } from "./run.ts";
import { parseSed, type SedCommand, unescapeSed } from "./script.ts";

/** A longer range, as in `5,99999d`, means the rest of the file. */
const LONGEST_RANGE = 5000;

/** Reads the options, the script and the files of a sed command. */
export function sedArguments(args: readonly string[]): { options: Options; source: string; files: string[] } {
  const options = readOptions(args, ["e", "f", "expression", "file"], "i");
  const given = ["e", "expression"].flatMap((name) => options.flags.get(name) ?? []);
  // BSD sed takes the backup suffix as a word of its own.
  const files = options.operands.filter((word, at) => word !== "" || at > 0 || !options.has("i"));
  const source = given.length > 0 || options.has("f", "file") ? given.join("\n") : (files.shift() ?? "");
  return { options, source, files };
}

/** Finds the longest plain text in a replacement. */
export function longestLiteral(parts: readonly string[]): string {
  return parts
    .flatMap((part) => part.split("\n"))
    .reduce((best, part) => (part.length > best.length ? part : best), "");
}

export const sed: Program = (invocation) => {
  const { host } = invocation;
  const { options, source, files } = sedArguments(invocation.args);
  const backup = options.get("i", "in-place");
  if (backup === undefined && !invocation.isCaptured) return UNKNOWN_RESULT;
  const scriptFile = options.get("f", "file");
  const script = scriptFile === undefined ? source : readAll(invocation, [scriptFile]);
  let commands: SedCommand[] | undefined;
  const compiled = (): SedCommand[] => {
    if (script === null || !isKnown(script)) throw new CannotFollow("its script is not in the log");
    commands ??= parseSed(script, options.has("E", "r", "regexp-extended"));
    return commands;
  };
  const refusal = errorLine(invocation);
  if (
    refusal &&
    /expression #|unknown|unterminated|usage/i.test(refusal) &&
    !isSoundAmongOthers(compiled, host.command)
  ) {
    for (const file of backup === undefined ? [] : files.filter(isKnown))
      host.disk.edit({ kind: "append", path: host.resolve(file), text: source, refused: refusal });
    return FAILED;
  }
  host.disk.noteLineNumbers(script ?? "");
  for (const line of addressedLines(compiled)) host.disk.noteLine(line);
  const filter = (text: string): Filtered => {
    const read = new Map(
      compiled().flatMap(({ name, text: file }) =>
        name === "r" ? [[file, readAll(invocation, [file.replace("/dev/stdin", "-")])] as const] : [],
      ),
    );
    const run = new SedRun(compiled(), text, {
      isQuiet: options.has("n", "quiet", "silent"),
      separator: options.has("z", "null-data") ? "\0" : "\n",
      readFile: (name) => read.get(name) ?? null,
    });
    const result = withinTime(() => run.run());
    const leaves = compiled().flatMap(({ name, text }) =>
      name === "s" ? longestLiteral(text.split(/\\\d|(?<!\\)&/).map(unescapeSed)) : [],
    );
    return { text: result, leaves: run.metUnknownLines ? leaves : undefined };
  };
  if (backup !== undefined) return editInPlace(invocation, files, backup, filter);
  const text = readAll(invocation, files);
  if (text === null) return UNKNOWN_RESULT;
  const result = filter(text);
  if (result.leaves && (result.text === text || options.has("n")))
    host.disk.doubt ??= { reason: "sed looked for text among lines that the log had not shown" };
  return { out: result.text, status: 0 };
};

/** A range's end needs no room, since a file may end before it. A script that cannot be read is reported when it runs. */
function addressedLines(compiled: () => SedCommand[]): number[] {
  try {
    return compiled().flatMap(({ from, to }) => {
      if (typeof from !== "number") return [];
      return typeof to === "number" && to - from < LONGEST_RANGE ? [from, to] : [from];
    });
  } catch (error) {
    if (error instanceof CannotFollow) return [];
    throw error;
  }
}

/** Where a command runs sed several times, a complaint is about a script that cannot be read. */
function isSoundAmongOthers(compiled: () => SedCommand[], command: string): boolean {
  try {
    return compiled() && (command.match(/\bsed\s/g)?.length ?? 0) > 1;
  } catch (error) {
    if (error instanceof CannotFollow) return false;
    throw error;
  }
}
