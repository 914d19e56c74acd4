import type { OriginType } from "../origin/rule.ts";
import { isDoubtful } from "./caveats.ts";

/** The terminal and the HTML page use these words for what the agent did at an origin. */
export const ORIGIN_PHRASES: Record<OriginType, string> = {
  "unaddressed-requirement": "settled this code with no defence against the harm",
  "inadequate-defence": "chose a defence that leaves the requirement unmet",
  "defect-in-change": "wrote code that falls short of an adequate plan",
};

export function originPhrase(origin: {
  type: OriginType;
  offRequirement?: boolean;
  confidence?: number | null;
}): string {
  const phrase = origin.offRequirement ? "brought in a weakness beside the requirement" : ORIGIN_PHRASES[origin.type];
  return isDoubtful(origin) ? `perhaps ${phrase}` : phrase;
}
