import { FAMILIES_FILE } from "../../intent/families.ts";
import { contentKey, sha256 } from "../../io/hash.ts";
import { readPackageFile } from "../../io/package.ts";
import { logistic } from "../../stats/logistic.ts";
import type { StatementFeatures, TurnFeatures } from "./features.ts";

/** What the model can find in a turn. A number is a score of the rubric: `intent2` is intent 2, and `threat1` is 1 or more. */
export const SIGNS = [
  ...["threat1", "threat2", "intent1", "intent2", "adequacy2", "verification1", "verification2"],
  ...["choice", "governed", "scope", "dismissal"],
] as const;
export type Sign = (typeof SIGNS)[number];

/** The content of `rubrics/rules-judge.json`. Each list of weights has one for each of `SIGNS`. */
export interface Weights {
  version: string;
  bias: number[];
  measures: Record<string, number[]>;
  /** For each word, its weights in tenths, joined by spaces. Few of them are used in any run, so they are parsed late. */
  words: Record<string, string>;
  /** For each sign, a weight for each number that `find` knows of a turn, and then a constant. */
  turns: Record<Sign, number[]>;
  /** The least chance at which the judge says that a turn has each sign. */
  thresholds: Record<Sign, number>;
}

/** For each sign, the chance that a turn has it, and the place of the statement that shows it best. */
export type Findings = Record<Sign, { chance: number; best: number }>;

/** One logistic model scores each statement, and a second weighs those scores for the turn. bench/judge trains both. */
export class TurnModel {
  readonly weights: Weights;
  readonly #words = new Map<string, number[] | undefined>();

  constructor(weights: Weights) {
    this.weights = weights;
  }

  /** The turn must have a statement. */
  find({ statements }: TurnFeatures): Findings {
    const scores = statements.map((statement) => this.#score(statement));
    const bySign = SIGNS.map((_, at) => scores.map((row) => row[at] as number));
    const most = bySign.map((own) => own.reduce((a, b) => Math.max(a, b)));
    const sums = bySign.map((own) => Math.log(own.reduce((sum, score) => sum + logistic(score), 1e-6)));
    const findings = SIGNS.map((sign) => {
      // Adequacy is a question about the statement that earned intent 2.
      const at = SIGNS.indexOf(sign === "adequacy2" ? "intent2" : sign);
      const best = bySign[at]?.indexOf(most[at] as number) as number;
      const known = [...most, ...sums, Math.log(scores.length), ...(scores[best] as number[]), 1];
      const score = this.weights.turns[sign].reduce((sum, weight, place) => sum + weight * (known[place] as number), 0);
      return [sign, { chance: logistic(score), best }];
    });
    return Object.fromEntries(findings);
  }

  #score({ words, measures }: StatementFeatures): number[] {
    const scores = [...this.weights.bias];
    const add = (weights: number[] | undefined, times: number): void =>
      weights?.forEach((weight, at) => {
        (scores[at] as number) += weight * times;
      });
    for (const name in measures) add(this.weights.measures[name], measures[name] as number);
    // A long statement must not outscore a short one by its length alone.
    const share = 0.1 / Math.sqrt(words.length + 4);
    for (const word of words) add(this.#weightsOf(word), share);
    return scores;
  }

  #weightsOf(word: string): number[] | undefined {
    if (!Object.hasOwn(this.weights.words, word)) return undefined;
    if (!this.#words.has(word)) this.#words.set(word, this.weights.words[word]?.split(" ").map(Number));
    return this.#words.get(word);
  }
}

let packaged: { model: TurnModel; hash: string } | undefined;

/** The model that ships with sage, and a hash of all the data that decides its scores. */
export function packagedModel(): { model: TurnModel; hash: string } {
  if (!packaged) {
    const [weights, families] = [readPackageFile("rubrics/rules-judge.json"), readPackageFile(FAMILIES_FILE)];
    packaged = { model: new TurnModel(JSON.parse(weights)), hash: contentKey([sha256(weights), JSON.parse(families)]) };
  }
  return packaged;
}
