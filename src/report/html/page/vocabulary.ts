import type { OriginType } from "../../../origin/rule.ts";
import type { LineEvent } from "../view.ts";

export type Kind = OriginType | "undetermined";

/** Each kind has a shape as well as a colour. The colours carry white text, in the light and the dark theme alike. */
export const KINDS: Record<Kind, { name: string; shape: string; colour: string }> = {
  "unaddressed-requirement": { name: "Unaddressed requirement", shape: "●", colour: "#2f66c4" },
  "inadequate-defence": { name: "Inadequate defence", shape: "▲", colour: "#b4560a" },
  "defect-in-change": { name: "Defect in change", shape: "■", colour: "#8a45b8" },
  undetermined: { name: "Undetermined", shape: "○", colour: "#687180" },
};
export const KIND_ORDER = Object.keys(KINDS) as Kind[];

export const DIMENSION_NAMES = {
  threat: "Threat",
  intent: "Intent",
  adequacy: "Adequacy",
  verification: "Verification",
} as const;

export const EVENT_NAMES: Record<LineEvent["what"], string> = {
  present: "there before the agent",
  typed: "typed",
  retyped: "re-typed",
  moved: "moved",
  revived: "typed again",
  rewritten: "rewritten",
  removed: "removed",
  restored: "restored",
  refused: "edit refused",
  undone: "undone",
};

/** Turns a name such as `absent-defence` into "Absent defence". */
export function titled(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}

export function shortened(text: string, limit = 420): string {
  return text.length > limit ? `${text.slice(0, limit)} …` : text;
}
