import type { LineEvent } from "../view.ts";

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

/** Makes a sentence of a reason. One that starts with a path or a name from the code keeps its spelling. */
export function sentenceOf(reason: string): string {
  return `${reason.replace(/^[a-z](?=[a-z]*,? )/, (first) => first.toUpperCase())}.`;
}

export function shortened(text: string, limit = 420): string {
  return text.length > limit ? `${text.slice(0, limit)} …` : text;
}
