// A harness wraps what its tools print in text of its own. This learns that text from all of one tool's results.
import { isObject, type JsonObject } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import { isClipMark } from "../../src/text/clipping.ts";
import { decoded, wordsIn } from "./tool.ts";

/** A result, with some of its wrapping taken off. */
export interface Unwrapped {
  output: string;
  exitCode?: number;
  /** The wrapping says that the call failed. */
  isError?: boolean;
  /** These are the call's arguments, which a wrapping often repeats. */
  echoes: readonly string[];
}

/** One result alone cannot tell wrapping from output, and a few can only where it is plain to see. */
interface Evidence {
  isRepeated: boolean;
  isVaried: boolean;
}

/** Replay knows this line as a mark of clipping. */
export const CLIP_MARK = "[... truncated ...]";

/** Wrapping is in this share of a tool's results. The rest are the harness's refusals and time-outs. */
const NEARLY_ALL = 0.8;
/** With this many different results, a line that they all share is wrapping whatever it says. */
const ENOUGH = 4;
const MAX_FRAME_LINES = 12;
const MAX_FRAME_LENGTH = 300;

const EXIT_CODE =
  /(?:\b(?:exit(?:ed)?|return(?:ed)?)(?:[ _-]?with)?(?:[ _-]?(?:code|status|value))?|\b(?:rc|status|(?:with|ret) ?code))\W{1,4}?(-?\d{1,3})\b/i;
const STATUS_WORDS =
  /^\W*(?:(?:the )?(?:command|process|execution|tool|status|result)\b[\w :=]{0,25}?)?\b(ok|success(?:ful(?:ly)?)?|succeeded|completed|finished|failed|failure|error)\W*$/i;
const LABEL = /^\W*(?:[\w ]{0,20} )?(?:output|observation|result|response|contents?|std(?:out|err))\W*$/i;
const DECORATION = /^(<\/?[\w-]+( [^<>]*)?>|`{3,}\w*|[-=*_~#─━═]{3,}(.*[-=*_~#─━═]{3})?|\[.*\s.*\])$/;
const STREAM_LABEL = /^\W{0,8}std(out|err)\W{0,8}$/i;
const CODE = /^(\s|#(?!#* )|\/[/*]|["']{3}|<[?!]|(import|from|package|use|using)\b|\d+\s*[\t:|→│])|[;{}]$|\*\/$/;
const OPENING = /^(<[\w-]+>|\[?(?:[\w ]{0,20} )?(?:output|observation|result|response|stdout)[\]:] ?)/i;
const CLOSING = /<\/[\w-]+>\s*$/;
const FIELDS = {
  output: /^(stdout|out|output|content|contents|text|result|observation|response|body|data|message)$/,
  errors: /^(stderr|err|error|error message)$/,
  exitCode: /^((exit|return|ret|status) ?(code|status)?|rc|code)$/,
};

function isNearlyAll<T>(items: readonly T[], test: (item: T) => unknown): boolean {
  return items.length > 0 && items.filter(test).length >= items.length * NEARLY_ALL;
}

/** Takes each result out of its JSON, its Python dictionary or its one pair of tags, if the tool answers with those. */
export function openEnvelopes(results: readonly Unwrapped[]): void {
  const envelopes = results.map(({ output }) => fieldsOf(output));
  const opened = envelopes.filter((fields) => fields !== undefined);
  if (opened.length < results.length * NEARLY_ALL) return;
  const isTagged = isNearlyAll(results, ({ output }) => output.startsWith("<"));
  const keys = [...new Set(opened.flatMap(Object.keys))];
  const holds = (type: string) => (key: string) => opened.some((fields) => typeof fields[key] === type);
  const named = (name: RegExp) => (key: string) => name.test(wordsIn(key.split(".").at(-1) ?? ""));
  const size = (key: string): number => opened.reduce((sum, fields) => sum + String(fields[key] ?? "").length, 0);
  const texts = keys.filter(holds("string")).sort((a, b) => size(b) - size(a));
  const errors = texts.find(named(FIELDS.errors));
  const common = (key: string): boolean => isNearlyAll(opened, (fields) => key in fields);
  // A reader that was only ever given JSON files has no envelope, so unknown names need more evidence.
  const isEvident = new Set(results.map(({ echoes }) => echoes.join())).size > 1;
  const output = texts.find(named(FIELDS.output)) ?? texts.find((key) => isEvident && key !== errors && common(key));
  if (output === undefined) return;
  const numbers = keys.filter(holds("number"));
  const isCode = (key: string): boolean =>
    opened.some((fields) => fields[key] === 0) &&
    opened.every((fields) => /^(-?\d{1,3})?$/.test(`${fields[key] ?? ""}`));
  const exitCode = numbers.find(named(FIELDS.exitCode)) ?? (numbers.length === 1 ? numbers.find(isCode) : undefined);

  for (const [at, result] of results.entries()) {
    const fields = envelopes[at];
    if (!fields || (fields[output] === undefined && fields[errors ?? ""] === undefined)) continue;
    const says = (pattern: RegExp): boolean =>
      Object.entries(fields).some(([key, value]) => typeof value !== "object" && pattern.test(`${key}=${value}`));
    const parts = [fields[output], fields[errors ?? ""], says(/(truncated|clipped)=true$/i) && CLIP_MARK];
    result.output = parts.reduce<string>((text, part) => (typeof part === "string" ? joinLines(text, part) : text), "");
    if (typeof fields[exitCode ?? ""] === "number") result.exitCode = Number(fields[exitCode ?? ""]);
    result.isError ||= says(
      /^(\w+\.)?((success|ok)=false|is_?error=true|error=(?!false)\S|status=(error|fail|reject))/i,
    );
  }
  if (isTagged) stripPadding(results);
}

function joinLines(text: string, more: string): string {
  return text && more && !text.endsWith("\n") ? `${text}\n${more}` : text + more;
}

/** Reads a dictionary, with the fields of those inside it as `outer.inner`. */
function fieldsOf(text: string): JsonObject | undefined {
  const [opening, tag] = /^<(\w*(?:output|result|response|observation))>/.exec(text) ?? [];
  if (opening && text.indexOf(`</${tag}>`) === text.trimEnd().length - `</${tag}>`.length)
    return { output: text.slice(opening.length, text.lastIndexOf("</")) };
  const value = /^\s*\{\s*'/.test(text) ? parsePythonLiteral(text) : decoded(text);
  if (!isObject(value)) return undefined;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) =>
      isObject(field) ? Object.entries(field).map(([inner, held]) => [`${key}.${inner}`, held]) : [[key, field]],
    ),
  );
}

/**
 * Takes off the lines and tags that open or close nearly all of a tool's results. The outputs of a shell have nothing in
 * common, so there any shared line counts. Files do, so for other tools a line must also look like wrapping.
 */
export function stripFrames(results: readonly Unwrapped[], isShell: boolean): void {
  if (isShell) stripEchoedCommands(results);
  const variety = new Set(results.map(({ output }) => output)).size;
  const evidence = { isRepeated: variety > 1, isVaried: isShell && variety >= ENOUGH };
  let hasFrame = false;
  for (let depth = 0; depth < MAX_FRAME_LINES; depth += 1) {
    const filled = results.filter(({ output }) => output.trim());
    const isStripped =
      stripLine(filled, "first", evidence) || stripLine(filled, "last", evidence) || stripInline(filled);
    if (!isStripped) break;
    hasFrame = true;
  }
  if (!hasFrame) return;
  for (const result of isShell ? results : []) {
    // A harness may label the errors only when there are some.
    const lines = result.output.split("\n").filter((line) => !STREAM_LABEL.test(line));
    result.output = lines.join("\n").replace(/<\/?std(out|err)>/g, "");
  }
  stripPadding(results);
}

/** Takes off the blank lines that set nearly all outputs apart from their wrapping. */
function stripPadding(results: readonly Unwrapped[]): void {
  const filled = results.filter(({ output }) => output.trim());
  for (const [padding, kept] of [[/^\n/, ""] as const, [/\n\n$/, "\n"] as const]) {
    while (isNearlyAll(filled, ({ output }) => padding.test(output)))
      for (const result of filled) result.output = result.output.replace(padding, kept);
  }
}

function stripEchoedCommands(results: readonly Unwrapped[]): void {
  const endOf = ({ output, echoes: [command = ""] }: Unwrapped): number => {
    const at = output.slice(0, MAX_FRAME_LENGTH + command.length).indexOf(command);
    const end = at + command.length;
    const [rest] = /^.{0,40}(\n|$)/.exec(output.slice(end, end + 42)) ?? [];
    const isSetOff = /(^|[$#>:`"'=] ?)$/.test(output.slice(0, at).split("\n").at(-1) ?? "");
    return at >= 0 && command && isSetOff && rest !== undefined && !rest.includes("not found") ? end + rest.length : 0;
  };
  if (!isNearlyAll(results, endOf)) return;
  for (const result of results) {
    const end = endOf(result);
    noteStatus(result, result.output.slice(0, end).replace(result.echoes[0] ?? "", ""));
    result.output = result.output.slice(end);
  }
}

/** Strips the first or last line that is not blank, if it has one form in nearly all results. */
function stripLine(results: readonly Unwrapped[], edge: "first" | "last", evidence: Evidence): boolean {
  const edges = results.map((result) => {
    const { output } = result;
    const inside = edge === "first" ? output.search(/\S/) : output.trimEnd().length - 1;
    const [from, to] = [output.lastIndexOf("\n", inside) + 1, `${output}\n`.indexOf("\n", inside)];
    const line = output.slice(from, to).trimEnd();
    const rest = edge === "first" ? output.slice(to + 1) : output.slice(0, from);
    return { result, line, rest, form: formOf(line, result.echoes, evidence) };
  });
  const form = edges.find(({ form }) => form && isNearlyAll(edges, (other) => other.form === form))?.form;
  for (const { result, line, rest } of edges.filter((edge) => form && edge.form === form)) {
    noteStatus(result, line);
    result.output = rest;
  }
  return form !== undefined;
}

/** Gives a line without the parts that vary from call to call, if it could be wrapping. */
function formOf(line: string, echoes: readonly string[], { isRepeated, isVaried }: Evidence): string | undefined {
  if (line.length > MAX_FRAME_LENGTH || CODE.test(line)) return undefined;
  const isStatus = /^[^(]*$|^\W*\w+( \w+)* \(|^\(/.test(line) && EXIT_CODE.test(line) && !/^return \d/.test(line);
  const isPlain = /(exit|return) ?(code|status)|\]$/i.test(line);
  if (isStatus ? isPlain || isVaried : isRepeated && STATUS_WORDS.test(line)) return "status";
  const masked = echoes.reduce((text, echo) => (/[./]/.test(echo) ? text.replaceAll(echo, "§") : text), line);
  const isDecoration = DECORATION.test(line) && (isRepeated || /^```|output|result|response|content|file/i.test(line));
  const isLikely = LABEL.test(line) || isDecoration || /^(?!§:\d|# §$).*(§|\b[Ll]ines \d+)/.test(masked);
  return isLikely || isVaried
    ? masked.replace(/^```\w+/, "```").replace(/[^\s"'<>[\]=]*[\d/§][^\s"'<>[\]]*/g, "0")
    : undefined;
}

function noteStatus(result: Unwrapped, line: string): void {
  const code = EXIT_CODE.exec(line)?.[1];
  if (code !== undefined) result.exitCode ??= Number(code);
  else result.isError ||= /^(fail|error)/i.test(STATUS_WORDS.exec(line)?.[1] ?? "");
}

/** Strips a label or a tag that shares its line with the output. */
function stripInline(results: readonly Unwrapped[]): boolean {
  const pattern = [OPENING, CLOSING].find((edge) => {
    const found = results.map(({ output }) => edge.exec(edge === OPENING ? output : output.slice(-60))?.[0].trim());
    return found.some((text) => text && isNearlyAll(found, (other) => other === text));
  });
  for (const result of pattern ? results : []) result.output = result.output.replace(pattern ?? "", "");
  return pattern !== undefined;
}

/** Finds a harness's own mark of clipping: a decorated line that comes once in its longest results, and in no other. */
export function markClippings(results: readonly Unwrapped[]): void {
  const longest = results.reduce((most, { output }) => Math.max(most, output.length), 0);
  const byForm = new Map<string, { result: Unwrapped; line: string }[]>();
  for (const result of results) {
    for (const [line] of result.output.matchAll(
      /^(?!.*%\]$)(?:\.\.\.(?!\.)|…|⋯|✂|<<|~~|\[[.<[]|[[(<]\+?\d).{0,100}[^\w\s;,{}]$/gm,
    )) {
      const form = line.replace(/\d+/g, "0");
      if (!byForm.has(form)) byForm.set(form, []);
      byForm.get(form)?.push({ result, line });
    }
  }
  for (const found of byForm.values()) {
    const isOnceEach = found.length > 1 && new Set(found.map(({ result }) => result)).size === found.length;
    if (!isOnceEach || found.some(({ result, line }) => result.output.length < longest / 2 || isClipMark(line)))
      continue;
    for (const { result, line } of found) result.output = result.output.replace(line, CLIP_MARK);
  }
}
