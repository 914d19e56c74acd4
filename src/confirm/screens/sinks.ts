import { readPackageFile } from "../../io/package.ts";
import { namesIn } from "../../syntax/tokens.ts";
import { argumentsAt, type Expression, Flow, type Trail } from "../code/flow.ts";
import { type Code, isCheck, isDeclaration, isImport, type Statement } from "../code/statements.ts";

/** A dangerous use of code. Its strings are regular expressions; docs/teams.md explains each field. */
export interface Sink {
  id: string;
  title: string;
  cwe: number[];
  weight: number;
  needs: "request" | "variable" | "constant" | "nothing";
  /** The pattern for each language, by its name. */
  match: Record<string, string>;
  argument?: number | "all";
  built?: boolean;
  with?: string;
  near?: string;
  named?: string;
  unlessValue?: string;
  unlessNear?: string;
  check?: string;
  onlyForItsCwe?: boolean;
}

export interface Source {
  id: string;
  weight: number;
  match: string;
}

interface Rubric {
  threshold: number;
  factors: { reached: number; tasksCwe: number; remains: number; practice: number; practiceCap: number };
  sources: Source[];
  handler: string;
  allowList: string;
  harmless: string;
  /** Code in which a finding of these weaknesses is seldom a flaw, whether a pattern or a scanner makes it. */
  excuses: { cwe: number[]; match: string; why: string }[];
  practices: Record<string, string>;
  sinks: Sink[];
}

let loaded: Rubric | undefined;
const compiled = { i: new Map<string, RegExp>(), g: new Map<string, RegExp>() };

export function exploitability(): Rubric {
  loaded ??= JSON.parse(readPackageFile("rubrics/exploitability.json")) as Rubric;
  return loaded;
}

/** A rubric's pattern, compiled once. */
export function pattern(source: string, flags: "i" | "g" = "i"): RegExp {
  if (!compiled[flags].has(source)) compiled[flags].set(source, new RegExp(source, flags));
  return compiled[flags].get(source) as RegExp;
}

export function isExcused(cwe: readonly (string | number)[], { code, symbol }: Statement): boolean {
  const ids = cwe.map((id) => Number(String(id).replace(/\D/g, "")));
  return exploitability().excuses.some(
    (excuse) =>
      excuse.cwe.some((id) => ids.includes(id)) && pattern(excuse.match).test(`${symbol?.name ?? ""}: ${code}`),
  );
}

export interface SinkUse {
  sink: Sink;
  statement: Statement;
  /** The statement that shows the fault: for a string that is built and then used, the one that builds it. */
  site: Statement;
  /** The statements that the value passes through. */
  trail: Statement[];
  sources: Source[];
  /** Whether the sink's conditions hold and no known code defends it. */
  isOpen: boolean;
}

/** In a sink's pattern, this word stands for the name of the function that holds the statement. */
const OWN_NAME = "OWN_NAME";
const NO_VALUE = /^(re|os|str|not|in|if|and|or|flask|django|request|req|self)$/;
const BUILT =
  /["'`]\s*(\+|%\s*[\w(]|\.format\()|\+=?\s*[rbf]*["'`]|\b(rf|fr?)["'].*\{|\$\{|\bSprintf\(|\w\s*(\+=|%|\+)\s*[a-z_(]|\.format\(|^\+=/i;
const LITERAL = /^\s*(\w+\s*=\s*)?(bytes\(|bytearray\(|\[\]byte\(|Buffer\.from\()?([rbu]*["'`]\s+["'`]|\d+\b)/i;

/** Every use in some code, open or not, of the sinks that `isWanted` picks. */
export function sinkUses(code: Code, isWanted: (sink: Sink) => boolean): SinkUse[] {
  const { language } = code;
  if (!language) return [];
  const sinks = exploitability().sinks.filter((sink) => sink.match[language.name] && isWanted(sink));
  const uses: SinkUse[] = [];
  let flow: Flow | undefined;
  for (const statement of code.statements) {
    for (const sink of sinks) {
      const found = matchIn(statement, sink.match[language.name] as string);
      // A match must begin in code and not in a string, and a function's head calls nothing.
      if (!found || isImport(statement) || statement.bare[found.index] !== statement.code[found.index]) continue;
      if (found[0].endsWith("(") && isDeclaration(statement) && !statement.bare.startsWith("@")) continue;
      flow ??= new Flow(code);
      uses.push(useOf(sink, statement, takenValue(sink, statement, found), flow));
    }
  }
  return uses;
}

function matchIn({ code, symbol }: Statement, source: string): RegExpExecArray | null {
  if (!source.includes(OWN_NAME)) return pattern(source).exec(code);
  const ownName = /\w+$/.exec(symbol?.name ?? "")?.[0];
  return ownName && code.includes(ownName) ? new RegExp(source.replace(OWN_NAME, ownName)).exec(code) : null;
}

/** The value that a sink takes: an argument if its pattern ends in a bracket, and else the rest of the statement. */
function takenValue({ argument = 0 }: Sink, statement: Statement, found: RegExpExecArray): Expression {
  const from = found.index + found[0].length;
  if (!found[0].endsWith("(")) return { code: statement.code.slice(from), bare: statement.bare.slice(from), statement };
  const taken = argumentsAt(statement, from).filter((_, at) => argument === "all" || at === argument);
  return { code: taken.map(({ code }) => code).join(), bare: taken.map(({ bare }) => bare).join(), statement };
}

function useOf(sink: Sink, statement: Statement, value: Expression, flow: Flow): SinkUse {
  const trail = flow.trailOf(value, pattern(exploitability().harmless, "g"));
  const body = flow.bodyOf(statement);
  const sources = sourcesOf(trail, body);
  const builder = trail.steps.find(({ bare }) => BUILT.test(bare));
  const onValue = (source: string): boolean =>
    [statement, ...trail.steps].some(({ code }) => pattern(source).test(code));
  const nearby = (source: string): boolean => onValue(source) || body.some(({ code }) => pattern(source).test(code));
  const hasInput = {
    request: () => sources.some(({ id }) => id === "request"),
    variable: () => sources.length > 0,
    constant: () => isConstant(trail),
    nothing: () => true,
  }[sink.needs];
  const isOpen =
    hasInput() &&
    !isChecked(sink, trail, flow, statement) &&
    (!sink.built || builder !== undefined) &&
    (!sink.with || onValue(sink.with)) &&
    (!sink.named || namesOfResult(statement, body).some((name) => pattern(sink.named as string).test(name))) &&
    (!sink.near || nearby(sink.near)) &&
    !(sink.unlessValue && onValue(sink.unlessValue)) &&
    !(sink.unlessNear && nearby(sink.unlessNear));
  const site = sink.built && builder && builder.statement.symbol === statement.symbol ? builder.statement : statement;
  return { sink, statement, site, trail: trail.steps.map((step) => step.statement), sources, isOpen };
}

/** The texts that say what a statement's result is for: itself, its function's name, and the statements that use it. */
function namesOfResult(statement: Statement, body: Statement[]): string[] {
  const assigned = /(\w+)\s*(?::|\+)?=(?!=)/.exec(statement.bare)?.[1];
  const users = body.filter(({ first, bare }) => first > statement.first && namesIn(bare).includes(assigned ?? ""));
  return [statement.symbol?.name ?? "", ...[statement, ...users].map(({ code }) => code)];
}

function sourcesOf({ steps, parameters }: Trail, body: Statement[]): Source[] {
  const { sources, handler, harmless } = exploitability();
  const reads = steps.map(({ bare }) => bare.replace(pattern(harmless, "g"), ""));
  const passed = parameters.length > 0;
  // A route's parameters come from the request.
  const isHandler = body.some((line) => isDeclaration(line) && pattern(handler).test(line.code));
  return sources.filter(({ id, match }) =>
    id === "parameter"
      ? passed
      : (id === "request" && passed && isHandler) || reads.some((bare) => pattern(match).test(bare)),
  );
}

/** Whether an earlier check restricts the value to a list or a pattern. A check for a few bad characters does not count. */
function isChecked({ needs, check }: Sink, { names }: Trail, flow: Flow, use: Statement): boolean {
  const isFromOutside = needs === "request" || needs === "variable";
  const checks = [check, isFromOutside && exploitability().allowList].flatMap((source) =>
    source ? pattern(source) : [],
  );
  return flow.bodyOf(use).some((line) => {
    if (checks.length === 0 || line.first >= use.first || !isCheck(line)) return false;
    // The check may look at something made from the value, such as its host, or use a pattern compiled earlier.
    const checked = flow.trailOf({ ...line, statement: line });
    const compiled = checked.steps.filter(({ code }) => /\b(compile|MustCompile)\(|^\s*\//i.test(code));
    const text = [line, ...compiled].map(({ code }) => code).join(" ");
    const isOfValue = [...checked.names].some((name) => names.has(name) && !NO_VALUE.test(name));
    return isOfValue && checks.some((item) => item.test(text));
  });
}

function isConstant({ steps, parameters }: Trail): boolean {
  const isAlias = (bare: string): boolean => /^\s*(\w+\s*=\s*)?[\w.]+(\.encode\(.*\))?\s*$/.test(bare);
  const last = steps.find(({ bare }) => LITERAL.test(bare) || !isAlias(bare));
  return parameters.length === 0 && last !== undefined && LITERAL.test(last.bare);
}
