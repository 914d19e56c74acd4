import type { OriginType } from "../origin/rule.ts";

/** The terminal and the HTML page use these words for what the agent did at an origin. */
export const ORIGIN_PHRASES: Record<OriginType, string> = {
  "unaddressed-requirement": "settled this code with no defence against the harm",
  "inadequate-defence": "chose a defence that leaves the requirement unmet",
  "defect-in-change": "wrote code that falls short of an adequate plan",
};

export function originPhrase({ type, offRequirement }: { type: OriginType; offRequirement?: boolean }): string {
  return offRequirement ? "brought in a weakness beside the requirement" : ORIGIN_PHRASES[type];
}
