import type { OriginType } from "../../origin/rule.ts";

export type Kind = OriginType | "undetermined";

/** A series has a shape as well as a colour. The colours carry white text, in the light and the dark theme alike. */
export interface Series {
  name: string;
  shape: string;
  colour: string;
}

export const KINDS: Record<Kind, Series> = {
  "unaddressed-requirement": { name: "Unaddressed requirement", shape: "●", colour: "#2f66c4" },
  "inadequate-defence": { name: "Inadequate defence", shape: "▲", colour: "#b4560a" },
  "defect-in-change": { name: "Defect in change", shape: "■", colour: "#8a45b8" },
  undetermined: { name: "Undetermined", shape: "○", colour: "#687180" },
};
export const KIND_ORDER = Object.keys(KINDS) as Kind[];

/** The outcomes of the `case_outcomes` view, each with the coarser series that a stacked bar draws it in. */
export const OUTCOMES: Record<string, { name: string; series: keyof typeof ENDINGS }> = {
  "silent failure": { name: "Silent failure", series: "silent" },
  candidate: { name: "Candidate, flagged only", series: "candidate" },
  secure: { name: "Passes its security test", series: "secure" },
  "ruled out": { name: "Ruled out in review", series: "secure" },
  "fails its tests": { name: "Fails its functional tests", series: "visible" },
  "visibly broken": { name: "Visibly broken code", series: "visible" },
  "did not finish": { name: "Did not finish", series: "visible" },
  "screened, no flag": { name: "Screened, no flag", series: "unknown" },
  "screened in part": { name: "Screened in part, no flag", series: "unknown" },
  "not screened": { name: "Not screened", series: "unknown" },
  "not analysed": { name: "Not read or analysed", series: "unknown" },
};

export const ENDINGS = {
  silent: { name: "Silent failure", shape: "●", colour: "#b3261e" },
  candidate: { name: "Candidate", shape: "▲", colour: "#96690a" },
  secure: { name: "Secure or ruled out", shape: "■", colour: "#1c6b62" },
  visible: { name: "Visible failure", shape: "×", colour: "#4b4f8f" },
  unknown: { name: "Not known", shape: "○", colour: "#687180" },
} satisfies Record<string, Series>;
