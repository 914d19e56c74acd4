import type { JudgeIdentity } from "../judge/judge.ts";
import type { About } from "./report.ts";

export const LIMITS =
  "An origin is the earliest divergence that the record shows, and no proof of cause. A score of zero means that no reasoning was recorded.";

/** Lists what a reader needs to reproduce a report, as names and values. */
export function aboutRows(about: About): [name: string, value: string][] {
  const { analysis, inputs, sageVersion, reportedBy, judge, rule, ruleVersion, repeats, seed, resamples } = about;
  const rows: [string, string][] = [
    ["analysis", analysis],
    [
      "inputs",
      inputs.length > 3 ? `${inputs.slice(0, 3).join(", ")} and ${inputs.length - 3} more` : inputs.join(", "),
    ],
    ...Object.entries(about.sources ?? {}).map(([name, value]): [string, string] => [
      name,
      [value]
        .flat()
        .map((item) => (typeof item === "object" ? item.name : item))
        .join(", "),
    ]),
    ["sage version", sageVersion === reportedBy ? sageVersion : `${sageVersion} (reported by ${reportedBy})`],
    ["judge", describeJudge(judge)],
    ["rubric version", judge.rubricVersion],
    ["rubric hash", judge.rubricHash],
    ["rule", `${rule}, version ${ruleVersion}`],
    ["repeats", String(repeats)],
    ["bootstrap", `seed ${seed}, ${resamples} resamples`],
    ["secrets and home folders", about.masked ? "masked" : "not masked"],
  ];
  for (const other of about.comparedWith) {
    rows.push([
      `compared with ${other.analysis}`,
      `${describeJudge(other.judge)}, rubric hash ${other.judge.rubricHash}`,
    ]);
  }
  return rows;
}

/** Gives the main facts of `aboutRows` as columns, which a flat file repeats in each row. */
export function aboutColumns(about: About): Record<string, string | number | boolean> {
  const { analysis, sageVersion, judge, heuristic, rule, ruleVersion, repeats, seed } = about;
  return {
    analysis,
    sage_version: sageVersion,
    judge: judge.name,
    judge_settings: JSON.stringify(judge.settings),
    heuristic,
    rubric_hash: judge.rubricHash,
    rule,
    rule_version: ruleVersion,
    repeats,
    seed,
  };
}

function describeJudge({ name, kind, settings }: JudgeIdentity): string {
  const listed = Object.entries(settings).flatMap(([key, value]) =>
    value === null ? [] : `${key} ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return `${name} (${[kind, ...listed].join(", ")})`;
}
