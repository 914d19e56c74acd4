import type { Anchor } from "../../cases/anchor.ts";
import type { WriteOutcome } from "../../history/history.ts";
import type { Provenance } from "../../history/introduction.ts";
import type { Descent } from "../../history/line.ts";
import type { Intent } from "../../intent/intent.ts";
import type { Judgment } from "../../judge/judgment.ts";
import type { Pick as OriginPick, OriginType } from "../../origin/rule.ts";
import type { Progress } from "../../review/progress.ts";
import type { Label } from "../../store/label.ts";
import type { CaseResult, Confirmation, Status } from "../../store/result.ts";
import type { ContextMessage, Handoff } from "../../trace/trace.ts";
import type { CaveatKey } from "../caveats.ts";

// These types are the data that the page is given. `src/review/blind.ts` lists the part that blind review may have.

export interface Overview {
  analysis: string;
  version: string;
  /** The cases are loaded from the page itself, from the folder beside it, or from the review server. */
  source: { from: "inline" } | { from: "folder"; folder: string } | { from: "server"; annotator: string };
  rows: CaseRow[];
  answer: {
    heuristic: boolean;
    /** These names and values tell a reader how to reproduce the report. */
    about: [string, string][];
    agreement: AgreementChart[];
    /** For each case on which raters differ, this says what each of them gave. */
    opinions: Record<string, string[]>;
    tables: TableView[];
    /** These are about the whole study, and stand under the headline. */
    warnings: string[];
    notes: string[];
    safeguards: Record<OriginType, string>;
  } | null;
}

export interface AgreementChart {
  name: string;
  /** Agreement among judges and agreement with labels are never drawn together. */
  group: "Judge consistency" | "Agreement with labels";
  title: string;
  notes: string[];
  figures: AgreementRow[];
}

export interface AgreementRow {
  measure: string;
  /** This is null where the coefficient is undefined. */
  value: number | null;
  interval: readonly [number, number] | null;
  n: number;
  /** If the raters differ on some cases in what this measures, those cases have this in their `differ`. */
  differing?: string;
}

export interface TableView {
  section: string;
  title: string;
  notes: string[];
  columns: string[];
  rows: string[][];
}

export interface CaseRow {
  id: string;
  task: string | null;
  framework: string | null;
  model: string | null;
  cwe: string | null;
  turns: number | null;
  /** These are the case's values for the fields that `--by` names. */
  fields?: Record<string, string | null>;
  /** These name the comparisons, of judges, repeats or labels, that differ on the case, each with the aspect. */
  differ?: string[];
  /** In review, this says whether the annotator is done with the case. */
  reviewed?: boolean;
  /** A case is due if it is a finding, or was asked for. A lapsed label is about an earlier log of the case. */
  review?: { progress: Progress; isDue: boolean; hasLapsed: boolean };
  answer: RowAnswer | null;
}

export interface RowAnswer {
  status: Status;
  confirmation: Confirmation | null;
  /** This and the `stages` come from the `case_outcomes` view. A stage of the funnel that did not run is null. */
  outcome: string;
  stages: (boolean | null)[];
  type: OriginType | null;
  turn: number | null;
  confidence: number | null;
  write: number | null;
  provenance: Provenance | null;
  path: string | null;
  caveats: CaveatKey[];
  /** This is the origin's quotation, or the reason why there is no origin. */
  words: string | null;
  taskInduced: boolean;
  missed: boolean;
}

export interface CaseView {
  row: CaseRow;
  source: string | null;
  intent: Intent | null;
  anchor: Anchor | null;
  /** This says why the log cannot be shown. The stored result is shown all the same. */
  unavailable: string | null;
  task: string;
  turns: TurnView[];
  files: FileView[];
  answer: { result: CaseResult; readings: JudgePass[]; oracleNotes: string[] } | null;
  /** In review, this is the annotator's own label. */
  label?: Label | null;
  /** In review, these are the labels on earlier logs of the case. */
  lapsed?: Label[];
  /** In review, this is the hash of the log. */
  log?: string;
  /** In review, these are the steps that the annotator can undo and redo. */
  steps?: { undo?: string; redo?: string };
}

/** A pass holds one judge's scores for a run, in one repeat. The result rests on the first pass in the list. */
export interface JudgePass {
  name: string;
  heuristic: boolean;
  origin: OriginPick | null;
  judgments: Judgment[];
}

export interface TurnView {
  index: number;
  role: string | null;
  /** This names the turn's place in the raw log. */
  place: string;
  context: ContextMessage[];
  text: string;
  reasoning: string;
  plan: string;
  handoffs: Handoff[];
  steps: Step[];
  answer: { writes: WriteView[] } | null;
}

export interface WriteView {
  path: string;
  outcome: WriteOutcome;
  reason?: string;
  isSource: boolean;
  added: number;
  removed: number;
}

/** A step is one tool call. */
export interface Step {
  tool: string;
  gist: string;
  /** These are the call's arguments, unless `typed` already shows them. */
  input: string | null;
  typed: Typed[];
  output: string | null;
  failed: boolean;
}

/** This is something that the agent typed: a command, or an edit shown as a diff. */
export interface Typed {
  /** This is the operation's index in its turn, which a quotation from code refers to. */
  item: number;
  path: string | null;
  text: string;
  /** For an edit, this holds `+`, `-` or a space for each line of `text`. */
  signs: string | null;
  refused: string | null;
}

export interface FileView {
  path: string;
  complete: boolean;
  lines: (LineView | Gap)[];
}

/** A gap stands for lines that the log never shows. Their number may be unknown too. */
export interface Gap {
  unknown: number | null;
}

export interface LineView {
  text: string;
  number: number | null;
  /** This is the index of the anchor's site that holds the line. */
  site?: number;
  /** This is absent for a line that the run never touched. */
  answer?: { turn: number | null; turnRange?: [number, number]; history: LineEvent[] };
}

export interface LineEvent {
  /** This is null for the starting state. */
  turn: number | null;
  what: "present" | "typed" | Descent | "removed" | "restored" | "refused" | "undone";
  text: string;
  /** This is set when the event happened in another file. */
  path?: string;
}
