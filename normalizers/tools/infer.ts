// Works out what a tool does from all of its calls that have the same arguments. Names are hints, and values decide.
import type { DeclaredTool } from "../../src/io/declared-tool.ts";
import type { JsonObject } from "../../src/io/json.ts";
import { numbersIn, patchEdits, textOf } from "./declared.ts";
import { numberingOf } from "./listing.ts";
import { outcomeOf } from "./outcome.ts";
import { wordsIn } from "./tool.ts";

/** One call of the tool. */
export interface Sample {
  input: JsonObject;
  result: string;
  /** Tells whether the run had shown or typed a text before this call. */
  wasSeen(text: string): boolean;
  /** Tells whether a later call's arguments hold a text. */
  isQuotedLater(text: string): boolean;
}

/** `isGuess` marks a tool that may write, in a way that its calls do not settle. */
export type Inferred = DeclaredTool & { isGuess?: boolean };

const VERBS = {
  read: /\b(read|view|cat|open|show|display|print|get|fetch|inspect)(code|file|lines)?\b/,
  looks: /\b(search|find|grep|glob|list|ls|locate|lookup|query|lint|analy[sz]e|count|think|preview|explain)\b/,
  runs: /\b(bash|shell|sh|terminal|console|exec|execute|run|cmd|command)\b/,
  write: /\b(write|create|save|overwrite|put|rewrite|store)(file)?\b/,
  edit: /\b(edit|editor|replace|modify|change|update|patch|apply|fix|substitute|refactor)(code|file|lines)?\b/,
  insert: /\b(insert|add|prepend)\b/,
  delete: /\b(delete|remove|rm)\b/,
  tries: /\b(validate|verify|test|try|check|evaluate|submit|propose)\b/,
  reverts: /\b(undo|revert|reset|restore|rollback|discard)\b/,
};
const NAMES = {
  action: /^(command|cmd|action|op|operation|mode|method|type)$/,
  path: /\b(file|path|filename|filepath)\b/,
  folder: /\b(cwd|dir|directory|workdir|folder|root|repo)\b/,
  command: /\b(command|commands|cmd|cmdline|script)\b/,
  old: /\b(old|search|find|before|original|orig|existing|from|target|match|needle|buggy|current)\b/,
  typed: /\b(new|replace|replacement|after|updated|to|with|fixed|patched|modified)\b/,
  aside:
    /\b(explanation|reason|reasoning|rationale|description|thought|comment|message|summary|instructions?|why|justification|title|encoding|language|id|timeout|risk)\b/,
  selects: /\b(function|func|method|symbol|class|name|signature|anchor|marker|regex|pattern|query)$/,
  start: /\b(start|from|begin|first|offset)/,
  end: /\b(end|to|last|stop)(line)?\b/,
  count: /\b(count|limit|length|num|max|size|n lines)\b/,
};
const ACTION = /^(view|read|create|write|str_replace|replace|edit|insert|append|delete|undo_edit|undo)$/;
/** Tools about these things write to no file of the project. */
const ELSEWHERE =
  /\b(todos?|tasks?|plan|memory|notes?|issue|stdin|message|comment|report|goal|agent|status|browser|answer|hypothesis)\b/;
const PATH = /^(?!\w+:\/\/)(?:(?:[/~]|\w:\\)[^\n*?"<>|;(){}]*|[\w.@+-]*[/\\.][\w./\\@+-]*\w|[A-Z]\w+file)$/;
const PROGRAM =
  /^\s*(\w+=\S*\s+)*(\.{1,2}\/\S+|cd|ls|pwd|cat|nl|head|tail|sed|awk|e?grep|rg|find|git|echo|printf|cp|mv|rm|mkdir|touch|chmod|python[\d.]*|pip3?|pytest|make|cmake|gcc|clang|go|cargo|npm|npx|node|mvn|bash|sh|patch|diff|wc|which|export|source|timeout|sudo)(\s|$)/;
const PYTHON = /^(import \w|from [\w.]+ import )|\b(print|open)\(/m;
const SENTENCE = /^[A-Za-z][^\n;={}<>]*( [^\n;={}<> ]+){3}$/;
const SAYS_CHANGED =
  /\b(edited|replaced|inserted|modified|patched|updated|applied|wrote|written|saved|created|appended|deleted)\b/i;
/** This many calls settle a question, and more would only take time. */
const MAX_SAMPLES = 12;

/** Finds the argument that chooses among a tool's several jobs, as `command: "view"` does. */
export function actionOf(input: JsonObject): Record<string, string> | undefined {
  const entry = Object.entries(input).find(([key, value]) => {
    if (typeof value !== "string" || !/^[a-z_]{1,30}$/i.test(value) || Object.keys(input).length < 2) return false;
    const isVerb = Object.values(VERBS).some((verb) => verb.test(wordsIn(value))) || /^a(ppend)?$/.test(value);
    return NAMES.action.test(key)
      ? isVerb && !PROGRAM.test(value)
      : ACTION.test(value) && !NAMES.selects.test(wordsIn(key));
  });
  return entry && { [entry[0]]: String(entry[1]) };
}

/** The arguments of some calls, sorted by the kind of value that they hold. */
class Arguments {
  readonly samples: readonly Sample[];
  readonly path: string | undefined;
  readonly hasAction: boolean;
  readonly numbers: string[];
  /** These are the other strings, but for explanations and settings. Some are empty in every call. */
  readonly strings: string[];
  readonly texts: string[];

  constructor(samples: readonly Sample[], action: object = {}) {
    this.samples = samples;
    this.hasAction = Object.keys(action).length > 0;
    const keys = Object.keys(samples[0]?.input ?? {}).filter(
      (key) => !(key in action) && !NAMES.aside.test(wordsIn(key)),
    );
    const isText = (key: string): boolean => NAMES.old.test(wordsIn(key)) || NAMES.typed.test(wordsIn(key));
    this.numbers = keys.filter((key) =>
      samples.every(
        ({ input }) =>
          numbersIn(input[key]).length > 0 &&
          !(typeof input[key] === "string" && /\b(str|string|text|content|code)\b/.test(wordsIn(key))),
      ),
    );
    const strings = keys.filter(
      (key) => !this.numbers.includes(key) && samples.some(({ input }) => textOf(input[key]) !== undefined),
    );
    const places = strings.filter((key) => !NAMES.folder.test(wordsIn(key)));
    this.path =
      places.find(
        (key) =>
          NAMES.path.test(wordsIn(key)) &&
          !/\b(text|contents?|data)$/.test(wordsIn(key)) &&
          this.mostly(key, /^[^\n]{1,500}$/),
      ) ??
      places.find((key) => !NAMES.command.test(wordsIn(key)) && !isText(key) && this.mostly(key, PATH)) ??
      places.find((key) => wordsIn(key) === "target" && this.mostly(key, PATH));
    const others = places.filter((key) => key !== this.path);
    const isRemark = (key: string): boolean =>
      others.length > 1 && !isText(key) && this.mostly(key, SENTENCE) && !this.mostly(key, PROGRAM);
    this.strings = others.filter((key) => !isRemark(key));
    this.texts = this.strings.filter((key) => this.values(key).length > 0);
  }

  values(key: string): string[] {
    return this.samples.map(({ input }) => textOf(input[key]) ?? "").filter(Boolean);
  }

  mostly(key: string, pattern: RegExp): boolean {
    const values = this.values(key);
    return values.filter((value) => pattern.test(value.slice(0, 2000))).length > values.length / 2;
  }

  /** Tells whether the opening of some result that is no refusal matches. */
  answers(pattern: RegExp): boolean {
    const opening = (result: string): string => result.slice(0, 300).split(/\n\s*\d+\W/, 1)[0] ?? "";
    return this.samples.some(({ result }) => pattern.test(opening(result)) && outcomeOf(result) === "success");
  }

  /** Sorts the numbers into a first line, and a last line or a count. */
  range(): Pick<DeclaredTool, "start" | "end" | "count"> {
    const named = (name: RegExp): string | undefined => this.numbers.find((key) => name.test(wordsIn(key)));
    const [end, count] = [named(NAMES.end), named(NAMES.count)];
    const [first, second] = this.numbers.filter((key) => key !== end && key !== count);
    if (end || count || !first || !second) return { start: named(NAMES.start) ?? first, end, count };
    const isOrdered = (low: string, high: string): boolean =>
      this.samples.every(({ input }) => Number(input[low]) <= Number(input[high]) || Number(input[high]) < 0);
    if (isOrdered(first, second)) return { start: first, end: second };
    return isOrdered(second, first) ? { start: second, end: first } : { start: first, count: second };
  }
}

/** Gives undefined for a tool that shows no sign of reading a file, writing one or running a command. */
export function inferTool(name: string, when: DeclaredTool["when"], samples: readonly Sample[]): Inferred | undefined {
  const given = new Arguments(samples, when);
  const verb = wordsIn(Object.values(when ?? {})[0]?.replace(/^a$/, "append") ?? name);
  const found =
    runner(given, verb) ?? patcher(given, verb) ?? (given.path ? fileTool(given, verb) : pathless(given, verb));
  return found && { name, when, ...found };
}

type Found = Omit<Inferred, "name"> | undefined;

function runner(given: Arguments, verb: string): Found {
  const { path, texts, samples } = given;
  const isNamed = VERBS.runs.test(verb);
  if ((path && !isNamed && !given.mostly(path, /^[^.]*$/)) || VERBS.looks.test(verb) || VERBS.write.test(verb))
    return undefined;
  const isCommand = (key: string): boolean => {
    const commands = given.values(key).filter((value) => PROGRAM.test(value) && !/^[a-z ,']{30,}\.?$/i.test(value));
    const isHinted = isNamed || NAMES.command.test(wordsIn(key));
    return commands.length > (isHinted ? 0 : samples.length / 2) || (isNamed && /\b(command|cmd)\b/.test(wordsIn(key)));
  };
  const command = texts.find(isCommand);
  const cwd = Object.keys(samples[0]?.input ?? {}).find((key) => NAMES.folder.test(wordsIn(key))) ?? path;
  if (command) return { does: "shell", command, cwd };
  const code = texts.find((key) => !path && (isNamed || /python|\brepl\b/.test(verb)) && given.mostly(key, PYTHON));
  return code ? { does: "python", command: code } : undefined;
}

function patcher(given: Arguments, verb: string): Found {
  const { path, texts, samples } = given;
  // To save a patch in a file is not to apply it.
  if (path && given.mostly(path, /\.(diff|patch|md|txt)$/) && !VERBS.edit.test(verb)) return undefined;
  const holdsPatch = (key: string): boolean =>
    samples.filter(({ input }) => patchEdits(textOf(input[key]) ?? "", textOf(input[path ?? ""])).length > 0).length >=
    samples.length / 2;
  const text = VERBS.looks.test(verb) || ELSEWHERE.test(verb) ? undefined : texts.find(holdsPatch);
  return text
    ? { does: VERBS.tries.test(verb) && !/\bapply\b/.test(verb) ? "try-patch" : "patch", path, text }
    : undefined;
}

function pathless(given: Arguments, verb: string): Found {
  if (ELSEWHERE.test(verb) || VERBS.looks.test(verb) || VERBS.read.test(verb)) return undefined;
  if (VERBS.reverts.test(verb) && given.texts.length === 0) {
    if (/\b(undo|last)\b/.test(verb)) return { does: "undo" };
    const isOfFiles = /\b(repo|repository|changes|edits|files|patch|patches|code|source|workspace|all)\b/.test(verb);
    return { does: "reset", isGuess: !isOfFiles };
  }
  const text = given.texts.find((key) => given.mostly(key, /[\n;={(]/));
  const isAboutCode = text !== undefined || /\b(files?|code|patch|fix|source|lines?)\b/.test(verb);
  const writes = [VERBS.write, VERBS.edit, VERBS.insert, VERBS.delete, /\bformat\b/].some((kind) => kind.test(verb));
  const mayWrite =
    (writes && isAboutCode && (text || !VERBS.tries.test(verb))) ||
    (text && given.answers(/\b(edited|patched|replaced)\b/i));
  return mayWrite ? { does: "write", text, isGuess: true } : undefined;
}

function fileTool(given: Arguments, verb: string): Found {
  const { path, texts } = given;
  const isWriter = [VERBS.write, VERBS.edit, VERBS.insert, VERBS.delete, /\bappend\b/].some((kind) => kind.test(verb));
  if (ELSEWHERE.test(verb) && !/\bfile\b/.test(verb)) return undefined;
  if (!isWriter && VERBS.looks.test(verb)) return undefined;
  if (VERBS.reverts.test(verb)) return { does: /\b(undo|last)\b/.test(verb) ? "undo" : "reset", path };
  if (/\b(move|rename|mv)\b/.test(verb) && texts.length === 1 && given.mostly(texts[0] ?? "", PATH))
    return { does: "move", path, text: texts[0] };
  const changes = given.answers(SAYS_CHANGED);
  const holds = (pattern: RegExp): boolean =>
    texts.some((key) => given.values(key).some((value) => pattern.test(value)));
  const isCode = holds(/\n/) || (holds(/[;=({]/) && given.answers(/^\s*\S.{0,80}$/));
  const isReader = !isWriter && VERBS.read.test(verb);
  if (isReader || !(isWriter || changes || isCode)) return reader(given, isReader);
  if (texts.length > 0) return editor(given, verb);
  const range = given.range();
  if (VERBS.delete.test(verb) || (!isWriter && given.answers(/\b(deleted|removed)\b/i)))
    return range.start ? { does: "replace-lines", path, ...range } : { does: "delete", path };
  const [text] = given.strings;
  if (text) return range.start ? { does: "replace-lines", path, text, ...range } : { does: "write", path, text };
  return reader(given, false) ?? { does: "write", path, isGuess: true };
}

function reader(given: Arguments, isNamed: boolean): Found {
  const samples = given.samples.slice(0, MAX_SAMPLES);
  const isQuoted = ({ result, isQuotedLater }: Sample): boolean =>
    result.split("\n", 400).filter((line) => line.trim().length > 15 && isQuotedLater(line)).length > 1;
  const isPlain =
    given.texts.length === 0 && given.mostly(given.path ?? "", /\.\w+$|file$/) && (isNamed || samples.some(isQuoted));
  const reads = isPlain || numberingOf(given.samples.map(({ result }) => result));
  return reads ? { does: "read", path: given.path, ...given.range() } : undefined;
}

function editor(given: Arguments, verb: string): Found {
  const { path, strings, texts } = given;
  // Some models fill in every argument of a tool with several commands, whichever they call.
  if (/^(create|write)$/.test(verb) && given.hasAction && texts.length === 1)
    return { does: "write", path, text: texts[0] };
  const range = given.range();
  const named = (name: RegExp, but?: string): string | undefined =>
    strings.find((key) => key !== but && name.test(wordsIn(key)));
  const inserts = VERBS.insert.test(verb) || (!VERBS.edit.test(verb) && given.answers(/\binserted\b/i));
  const [first = "", second = strings.find((key) => key !== first)] = texts;
  const guess: Found = { does: "replace", path, old: second && first, text: second ?? first, isGuess: true };

  const namedOld = named(/\bold\b/) ?? named(NAMES.old, named(/\bnew\b/));
  if (!inserts && namedOld && texts.includes(namedOld) && !NAMES.selects.test(wordsIn(namedOld))) {
    const others = strings.filter((key) => key !== namedOld);
    const text = named(NAMES.typed, namedOld) ?? texts.find((key) => key !== namedOld) ?? others[0];
    if (text || VERBS.edit.test(verb)) return { does: "replace", path, old: namedOld, text };
  }
  if (texts.length > 2) return guess;
  if (texts.length === 2 || (second && !inserts && !range.start && !VERBS.write.test(verb))) {
    const [old, text] = oldAndNew(given, first, second ?? "");
    const selects =
      NAMES.selects.test(wordsIn(old)) &&
      !(/pattern$/i.test(old) && given.values(old).every((value) => !/\\|\.[*+]|^\^/.test(value)));
    return {
      ...guess,
      old,
      text,
      isGuess: inserts || selects || (given.mostly(old, /^[\w.:]+$/) && given.mostly(text, /\n/)),
    };
  }

  const text = first;
  const isRange =
    range.end || range.count || given.samples.some(({ input }) => numbersIn(input[range.start ?? ""]).length > 1);
  if (isRange) return { does: "replace-lines", path, text, ...range };
  const place = `${verb} ${wordsIn(range.start ?? "")}`;
  if (inserts || (range.start && /\b(insert|after|before)\b/.test(place))) {
    const isBefore = /\bbefore\b/.test(place) || (!/\bafter\b/.test(place) && given.answers(/\b(before|at) line/i));
    return { does: isBefore ? "insert-before" : "insert-after", path, text, start: range.start };
  }
  if (range.start) {
    const replaces =
      /\breplace\b/.test(verb) ||
      given.answers(/\breplaced\b/i) ||
      (VERBS.edit.test(verb) && given.mostly(text, /^.*\n?$/));
    return {
      does: replaces ? "replace-lines" : "insert-after",
      path,
      text,
      ...range,
      isGuess: !replaces && !given.answers(/\n\s*\d+\W/),
    };
  }
  if (verb === "str replace") return { does: "replace", path, old: text };
  const isFlagged = given.samples.every(({ input }) => String(input.append) === "true");
  if (/\bappend\b/.test(verb) || isFlagged || given.answers(/\bappended\b/i)) return { does: "append", path, text };
  // An editor that takes one text may merge it into the file, so only a writer's text is the whole file.
  const isWhole = VERBS.write.test(verb) || given.answers(/\b(wrote|written|saved|created|overwr[io]te?)/i);
  return {
    does: "write",
    path,
    text,
    isGuess:
      !isWhole &&
      (VERBS.edit.test(verb) || VERBS.delete.test(verb) || !given.answers(/^/) || !given.mostly(text, /\n/)),
  };
}

/** The text to be replaced was in the file, so the run has mostly seen it, and the result no longer shows it. */
function oldAndNew({ samples }: Arguments, first: string, second: string): [string, string] {
  if (NAMES.typed.test(wordsIn(first)) !== NAMES.typed.test(wordsIn(second)))
    return NAMES.typed.test(wordsIn(first)) ? [second, first] : [first, second];
  const novelty = (key: string, other: string): number =>
    samples.slice(0, MAX_SAMPLES).reduce((sum, { input, result, wasSeen }) => {
      const lines = (textOf(input[key]) ?? "").split("\n").map((line) => line.trim());
      const own = lines.filter((line) => !textOf(input[other])?.includes(line)).slice(0, MAX_SAMPLES);
      const isEchoed = outcomeOf(result) === "success" && own.some((line) => result.includes(line));
      return sum + own.filter((line) => !wasSeen(line)).length + Number(isEchoed) + Number(!input[key]);
    }, 0);
  return novelty(first, second) > novelty(second, first) ? [second, first] : [first, second];
}
