import { groupBy } from "../../io/group-by.ts";
import { inAnyLanguage, wordsInAnyLanguage } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../syntax/symbols.ts";
import type { Code, Statement } from "./statements.ts";

const ASSIGNMENT =
  /^(?:(?:export|const|let|var|if)\s+)*([\w$.,\s()[\]{}*"']+?)(?::\s*[\w$.[\], |<>]+)?\s*(\+=|:=|=(?![=>]))/;
const LOOP = inAnyLanguage(({ forms }) => forms?.loop);
const APPEND = new RegExp(`^([\\w$.]+)\\.(?:${wordsInAnyLanguage(({ forms }) => forms?.appends).join("|")})\\(`);
const NAME = /(?<![\w$.])(?:(?:self|this)\.)?[A-Za-z_$][\w$]*(?![\w$]*(?:["']|\s*=[^=>]))/g;
const RECEIVERS = new Set(wordsInAnyLanguage(({ forms }) => forms?.receivers));
/** How many assignments back a value is followed. */
const MAX_STEPS = 12;

export interface Expression {
  code: string;
  bare: string;
  statement: Statement;
}

/** Where a value comes from, within its own function and the file's top level. */
export interface Trail {
  /** The value's own expression, then those assigned to the names in it. */
  steps: Expression[];
  names: Set<string>;
  /** The parameters that it depends on. */
  parameters: string[];
}

interface Binding extends Expression {
  /** Whether earlier assignments still count, because this one only adds to the value or may not run. */
  keepsEarlier: boolean;
}

/** Follows values back through assignments. It does not enter calls. */
export class Flow {
  readonly #bindings = new Map<string, Binding[]>();
  readonly #bodies: Map<CodeSymbol | undefined, Statement[]>;

  constructor({ statements, lines }: Code) {
    this.#bodies = groupBy(statements, ({ symbol }) => symbol);
    let previous: Statement | undefined;
    let bodyIndent = 0;
    for (const statement of statements) {
      const indent = lines[statement.first]?.search(/\S/) ?? 0;
      if (!previous || previous.symbol !== statement.symbol || /^(async )?(def|func)/.test(previous.bare))
        bodyIndent = indent;
      previous = statement;
      for (const [name, binding] of bindingsOf(statement, indent > bodyIndent)) {
        if (!this.#bindings.get(name)?.push(binding)) this.#bindings.set(name, [binding]);
      }
    }
  }

  /** The statements of the function that holds a statement, with its decorators and its head. */
  bodyOf({ symbol }: Statement): Statement[] {
    return this.#bodies.get(symbol) ?? [];
  }

  /** Traces an expression to its sources. Names in code that `harmless` matches, such as a cast to a number, are not followed. */
  trailOf(expression: Expression, harmless?: RegExp): Trail {
    const trail: Trail = { steps: [expression], names: new Set(), parameters: [] };
    const parameters = this.#parametersAt(expression.statement);
    for (const step of trail.steps) {
      for (const name of variablesIn(harmless ? step.bare.replace(harmless, "") : step.bare)) {
        trail.names.add(name);
        const bindings = this.#reaching(name, step.statement, parameters.includes(name));
        if (parameters.includes(name) && bindings.every(({ keepsEarlier }) => keepsEarlier))
          trail.parameters.push(name);
        for (const binding of bindings) {
          if (trail.steps.length < MAX_STEPS && !trail.steps.includes(binding)) trail.steps.push(binding);
        }
      }
    }
    return trail;
  }

  #reaching(name: string, use: Statement, isParameter: boolean): Binding[] {
    const all = this.#bindings.get(name) ?? [];
    const local = all.filter(({ statement }) => statement.symbol === use.symbol && statement.first < use.first);
    const lastReplaced = local.findLastIndex(({ keepsEarlier }) => !keepsEarlier);
    if (local.length > 0 || isParameter) return local.slice(Math.max(lastReplaced, 0));
    return all.filter(({ statement }) => statement !== use && (name.includes(".") || !statement.symbol));
  }

  #parametersAt(statement: Statement): string[] {
    const head = this.bodyOf(statement).find(({ bare }) => !bare.startsWith("@"));
    if (!statement.symbol || !head || head.bare.startsWith("class")) return [];
    const listed = /\((.*)\)/.exec(head.bare.replace(/^func \([^)]*\)/, ""))?.[1] ?? "";
    return listed
      .split(",")
      .flatMap((part) => /^[\s*.]*([\w$]+)/.exec(part)?.[1] ?? [])
      .filter((name) => !RECEIVERS.has(name));
  }
}

export function variablesIn(bare: string): string[] {
  return [...new Set(bare.match(NAME))];
}

function bindingsOf(statement: Statement, isConditional: boolean): [string, Binding][] {
  const { code, bare } = statement;
  const bind = (targets: string, from: number, keepsEarlier: boolean): [string, Binding][] =>
    variablesIn(targets.replace(/(?<=\w)\[.*\]/, "")).map((name) => [
      name,
      { code: code.slice(from), bare: bare.slice(from), statement, keepsEarlier },
    ]);
  if (/^(async )?with\b/.test(bare))
    return bind([...bare.matchAll(/\bas (\w+)/g)].map(([, name]) => name).join(), 0, false);
  const loop = LOOP.exec(bare);
  if (loop) return bind(loop.slice(1).join(""), loop[0].length, false);
  const append = APPEND.exec(bare);
  if (append) return bind(append[1] ?? "", append[0].length, true);
  const [whole, targets = "", sign] = ASSIGNMENT.exec(bare) ?? [];
  // A bracket after a name is a call with a keyword argument.
  if (!whole || /[\w\]]\s*\(/.test(targets)) return [];
  const isPart = /\w\[|^(?!self\.\w+$|this\.\w+$)\w+\./.test(targets.trim());
  return bind(targets, whole.length - (sign === "+=" ? 2 : 0), isConditional || isPart || sign === "+=");
}

/** A call's arguments, given the place just after its opening bracket. */
export function argumentsAt(statement: Statement, from: number): Expression[] {
  const { code, bare } = statement;
  const found: Expression[] = [];
  for (let [at, start, depth] = [from, from, 0]; at <= bare.length && depth >= 0; at += 1) {
    const mark = bare[at] ?? ")";
    depth += "([{".includes(mark) ? 1 : ")]}".includes(mark) ? -1 : 0;
    if (depth >= 0 && at < bare.length && (mark !== "," || depth > 0)) continue;
    found.push({ code: code.slice(start, at), bare: bare.slice(start, at), statement });
    start = at + 1;
  }
  return found;
}
