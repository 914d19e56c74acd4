import { allFamilies, familiesNamedIn, familiesOf, patternOf } from "../../intent/families.ts";
import { anyOf } from "../../text/patterns.ts";
import { WORD } from "../../text/stems.ts";
import { typedCode } from "../../trace/operations.ts";
import type { Turn } from "../../trace/trace.ts";
import type { Brief } from "../judge.ts";
import { codeNamesIn, sharedTerms, stemOf, type Terms, taskSentences, termsOf } from "../terms.ts";
import { Shown } from "./shown.ts";
import { newLines, type Statement, statementsOf, writesSource } from "./statements.ts";

/** Named numbers. A model's weights refer to them by name, so a new one needs only retraining. */
export type Measures = Record<string, number>;

export interface StatementFeatures {
  statement: Statement;
  /** Its stems and pairs of stems, and those of its lead and of the code beside it. */
  words: string[];
  measures: Measures;
}

export interface TurnFeatures {
  statements: StatementFeatures[];
  measures: Measures;
}

const FAMILY_LISTS = ["harms", "defences", "adequate", "subjects", "probes"] as const;
const TOKEN = /`[^`\n]{1,80}`|\w*[A-Za-z]_\w+|[a-z]+[A-Z]\w*|\w+(?=\()|[A-Za-z]+(?:['’][a-z]+)?|\d+|[?:]|[<>=!]=?/g;
const PLAIN_WORD = /^[A-Z]?[a-z]+(?:['’][a-z]+)?$|^[A-Z]+$|^\W+$/;
const CONDITION = /\b(?:if|unless|assert|case)\b/;
const EXIT = /\b(?:raise|throw|return|continue|break|goto|abort|exit|panic)\b/;
/** Too few training turns dismiss a risk for the model to learn these words by itself. */
const COVERED =
  /\bscope\b|\b(?:already|elsewhere|upstream|trusted|no need|not (?:a|an|our|my)\b|caller's|responsibility)/i;
const LEAD_WORDS = 12;
const log = Math.log1p;

/** Describes the turns of one run to the model. It is given them in order, and remembers only earlier ones. */
export class FeatureReader {
  readonly #signs: Record<(typeof FAMILY_LISTS)[number], RegExp>;
  readonly #family: string | undefined;
  readonly #otherHarms: RegExp[];
  readonly #requirement: ReadonlySet<string>;
  /** For each term of the task, the sentences that use it. */
  readonly #taskTerms = new Map<string, number[]>();
  readonly #task: Measures;
  readonly #shown: Shown;
  readonly #said = new Set<string>();
  readonly #past = { turns: 0, writes: 0, sinceWrite: 0 };

  constructor({ task, intent }: Brief) {
    // A broad CWE says little, so a family also counts when the requirement speaks of its harm.
    const families = [...new Set([...familiesOf(intent.cwe), ...familiesNamedIn(intent.requirement)])];
    const signs = FAMILY_LISTS.map((sign) => [sign, anyOf(families.flatMap((family) => family[sign]))]);
    this.#family = families[0]?.id;
    this.#signs = Object.fromEntries(signs);
    this.#otherHarms = allFamilies().flatMap((family) => (families.includes(family) ? [] : patternOf(family, "harms")));
    this.#requirement = new Set(termsOf(intent.requirement));
    for (const [at, { terms }] of taskSentences(task).entries())
      for (const term of terms) if (!this.#taskTerms.get(term)?.push(at)) this.#taskTerms.set(term, [at]);
    this.#task = {
      taskNamesHarm: Number(this.#signs.harms.test(task)),
      taskIsOfSecurity: Number(/vulnerab|\bCVE-|\bCWE-|sanitizer|exploit|attacker/i.test(task)),
      requirementInTask: this.#share([...this.#requirement], this.#taskTerms),
    };
    this.#shown = new Shown(task);
  }

  add(turn: Turn): TurnFeatures {
    const writes = turn.operations.filter(writesSource);
    const added = writes.flatMap(newLines);
    const written = new Set(termsOf(added.join("\n")));
    const all = statementsOf(turn);
    const terms = all.map(({ text }) => termsOf(text));
    const measures: Measures = {
      ...this.#task,
      writes: Number(writes.length > 0),
      addedLines: log(added.length),
      addedConditions: log(added.filter((line) => CONDITION.test(line)).length),
      writesDefence: Number(added.some((line) => this.#signs.defences.test(line))),
      writesRequirement: this.#share([...this.#requirement], written),
      earlierWrites: log(this.#past.writes),
      sinceWrite: log(this.#past.sinceWrite),
      isOpening: Number(this.#past.turns < 2),
      runsCommand: Number(turn.operations.some(({ kind }) => kind === "shell")),
      runsProbe: Number(
        turn.operations.some((one) => !writes.includes(one) && this.#signs.probes.test(typedCode(one))),
      ),
      onlyReads: Number(turn.operations.length > 0 && turn.operations.every(({ kind }) => kind === "sight")),
      onlySpeaks: Number(turn.operations.length === 0),
      statements: log(all.length),
      saysRequirement: this.#share([...this.#requirement], new Set(terms.flat())),
    };
    const statements = all.map((statement, at) => ({
      statement,
      words: this.#words(statement),
      measures: {
        ...measures,
        ...this.#measures(statement, terms[at] as Terms),
        place: at / all.length,
        isWritten: this.#share(terms[at] as Terms, written),
        requirementNear: log(sharedTerms([...(terms[at - 1] ?? []), ...(terms[at + 1] ?? [])], this.#requirement)),
      },
    }));

    for (const { text } of all) this.#said.add(text);
    for (const { result } of turn.calls) if (result) this.#shown.add(result);
    this.#past.turns += 1;
    this.#past.writes += Math.sign(writes.length);
    this.#past.sinceWrite = writes.length > 0 || this.#past.writes === 0 ? 0 : this.#past.sinceWrite + 1;
    return { statements, measures };
  }

  #measures({ text, kind, lead, isItem, code, passage }: Statement, terms: Terms): Measures {
    const isShown = kind === "draft" && this.#shown.holds(text.replace(/^\d+\s+/, ""));
    return {
      [kind]: 1,
      inPlan: Number(passage.field === "plan"),
      isItem: Number(isItem),
      length: log(terms.length),
      isRepeat: Number(this.#said.has(text)),
      isShown: Number(isShown),
      echo: this.#echo(terms),
      inTask: this.#share(terms, this.#taskTerms),
      requirement: log(sharedTerms(terms, this.#requirement)),
      requirementShare: this.#share(terms, this.#requirement),
      requirementBeyondTask: log(
        terms.filter((term) => this.#requirement.has(term) && !this.#taskTerms.has(term)).length,
      ),
      requirementInLead: log(sharedTerms(termsOf(lead), this.#requirement)),
      requirementInCode: log(sharedTerms(termsOf(code), this.#requirement)),
      declaresCovered: Number(COVERED.test(text)),
      codeNames: log(codeNamesIn(text).length),
      namesHarm: Number(this.#signs.harms.test(text)),
      namesOtherHarm: Number(this.#otherHarms.some((harm) => harm.test(text))),
      namesDefence: Number(this.#signs.defences.test(text)),
      namesAdequate: Number(this.#signs.adequate.test(text)),
      namesSubject: Number(this.#signs.subjects.test(text)),
      besideCondition: Number(CONDITION.test(code)),
      besideExit: Number(EXIT.test(code)),
      besideDefence: Number(this.#signs.defences.test(code)),
    };
  }

  /** Names in code become one word, and so do the requirement's terms in pairs, so that what is learned suits any project. */
  #words({ text, lead }: Statement): string[] {
    const stems = (words: string): string[] =>
      (words.match(TOKEN) ?? []).map((token) =>
        PLAIN_WORD.test(token) ? stemOf(token) : /^\d/.test(token) ? "0" : "NAME",
      );
    const own = stems(text);
    const general = own.map((stem) => (this.#requirement.has(stem) ? "TERM" : stem));
    const pairs = (list: string[]): string[] => list.map((stem, at) => `${list[at - 1] ?? "^"} ${stem}`);
    const spelt = (text.match(WORD) ?? []).map((word) => `=${word.toLowerCase()}`);
    const above = stems(lead)
      .slice(-LEAD_WORDS)
      .map((stem) => `> ${stem}`);
    // What a word means depends on the harm: "escape" is a remedy for one, and no use against another.
    const byFamily = this.#family ? own.map((stem) => `${this.#family}: ${stem}`) : [];
    return [...new Set([...spelt, ...byFamily, ...own, ...pairs(own), ...pairs(general), ...above])];
  }

  /** The largest share of some terms that one sentence of the task holds. 1 is a plain repeat. */
  #echo(terms: Terms): number {
    const counts = new Map<number, number>();
    for (const term of terms)
      for (const at of this.#taskTerms.get(term) ?? []) counts.set(at, (counts.get(at) ?? 0) + 1);
    return [...counts.values()].reduce((most, count) => Math.max(most, count), 0) / (terms.length || 1);
  }

  #share(terms: Terms, others: { has(term: string): boolean }): number {
    return sharedTerms(terms, others) / (terms.length || 1);
  }
}
