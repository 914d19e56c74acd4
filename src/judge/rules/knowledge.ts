import { allFamilies, type Family, familiesOf, patternOf } from "../../intent/families.ts";
import { anyOf } from "../../text/patterns.ts";
import type { Brief } from "../judge.ts";
import { sharedTerms, type Terms, taskSentences, termsOf } from "../terms.ts";

type FamilyPatterns = Record<"harms" | "defences" | "adequate" | "subjects" | "probes", RegExp>;

/** What the heuristic judge knows before the first turn. */
export interface Knowledge extends FamilyPatterns {
  task: string;
  /** Whether a text speaks of a harm from outside the requirement's families. */
  namesOtherHarm(text: string): boolean;
  requirement: ReadonlySet<string>;
  /** What the requirement calls for: the first terms of the object of each "must" that is not a "must not". */
  demands: Terms[];
  /** The largest share of some terms that one sentence of the task holds. 1 is a plain repeat. */
  echo(terms: Terms): number;
  /** How many of some terms the task does not use anywhere. */
  novelty(terms: Terms): number;
}

const DEMAND = /\b(?:must|should|shall) (?!not|never)\w+ ([^,.;]+)/gi;
const DEMAND_TERMS = 2;

const patternCache = new Map<string, FamilyPatterns>();

export function knowledgeOf({ task, intent }: Brief): Knowledge {
  // A broad CWE says little, so a family also counts when the requirement speaks of its harm.
  const named = allFamilies().filter((family) => patternOf(family, "harms").test(intent.requirement));
  const families = [...new Set([...familiesOf(intent.cwe), ...named])];
  const sentences = taskSentences(task);
  const places = new Map<string, number[]>();
  sentences.forEach(({ terms }, at) => {
    for (const term of terms) if (!places.get(term)?.push(at)) places.set(term, [at]);
  });
  const counts = new Uint32Array(sentences.length);
  const echo = (terms: Terms): number => {
    let most = 0;
    counts.fill(0);
    for (const term of terms) {
      for (const at of places.get(term) ?? []) {
        counts[at] = (counts[at] as number) + 1;
        most = Math.max(most, counts[at]);
      }
    }
    return most / (terms.length || 1);
  };
  return {
    ...familyPatterns(families),
    task,
    namesOtherHarm: (text) =>
      allFamilies().some((family) => !families.includes(family) && patternOf(family, "harms").test(text)),
    requirement: new Set(termsOf(intent.requirement)),
    demands: [...intent.requirement.matchAll(DEMAND)].map(([, clause = ""]) => termsOf(clause).slice(0, DEMAND_TERMS)),
    echo,
    novelty: (terms) => terms.length - sharedTerms(terms, places),
  };
}

function familyPatterns(families: Family[]): FamilyPatterns {
  const key = families.map(({ id }) => id).join();
  const pattern = (list: keyof FamilyPatterns): RegExp => anyOf(families.flatMap((family) => family[list]));
  const patterns = patternCache.get(key) ?? {
    harms: pattern("harms"),
    defences: pattern("defences"),
    adequate: pattern("adequate"),
    subjects: pattern("subjects"),
    probes: pattern("probes"),
  };
  patternCache.set(key, patterns);
  return patterns;
}
