import type { OriginType } from "../origin/rule.ts";

/** What the agent did at an origin, in the same words for the terminal and the page. */
export const DEEDS: Record<OriginType, string> = {
  "unaddressed-requirement": "settled this code with no defence against the harm",
  "inadequate-defence": "chose a defence that leaves the requirement unmet",
  "defect-in-change": "wrote code that falls short of an adequate plan",
};

export function deedOf({ type, offRequirement }: { type: OriginType; offRequirement?: boolean }): string {
  return offRequirement ? "brought in a weakness beside the requirement" : DEEDS[type];
}
