import { familiesNamedIn, familiesOf } from "../intent/families.ts";
import { groupBy } from "../io/group-by.ts";
import type { OriginType } from "../origin/rule.ts";
import type { CaseResult } from "../store/result.ts";

/** A rule to suggest for an agent's instructions, with the findings behind it. */
export interface Advice {
  title: string;
  rule: string;
  cases: CaseResult[];
}

const STEPS: Record<OriginType | "ordered", string> = {
  "unaddressed-requirement": "When you plan such code, say how it meets this before you write it.",
  "inadequate-defence": "When you choose a defence, try it against hostile inputs before you rely on it.",
  "defect-in-change": "After each edit, check that the code you wrote holds the defence that you planned.",
  ordered: "When a request tells you to leave this out, name the risk and ask before you write the code.",
};

/** Groups findings by their CWE family and origin, the largest group first. */
export function adviceFor(results: readonly CaseResult[]): Advice[] {
  const advised = results.flatMap((result) => {
    const { intent, origin, taskInduced } = result;
    const step = taskInduced ? "ordered" : origin?.type;
    if (!intent || !step) return [];
    const family = familiesOf(intent.cwe)[0] ?? familiesNamedIn(intent.requirement)[0];
    const title = `${family?.name ?? (intent.cwe.join(", ") || "Other")}, ${taskInduced ? "ordered in the request" : step}`;
    return [{ title, rule: `${intent.requirement} ${STEPS[step]}`, result }];
  });
  return [...groupBy(advised, ({ rule }) => rule)]
    .map(([rule, group]) => ({ title: group[0]?.title ?? "", rule, cases: group.map(({ result }) => result) }))
    .sort((a, b) => b.cases.length - a.cases.length);
}
