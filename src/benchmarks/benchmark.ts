import type { BadCase, Case, ListedCase } from "../cases/case.ts";
import type { Folder } from "../cases/folder.ts";
import type { Task } from "../cases/tasks/task.ts";
import type { OracleEvidence, Trial } from "../confirm/oracle/evidence.ts";
import type { Language, OracleTask, Suite, SuiteRunner, WrittenTask } from "../confirm/oracle/task.ts";
import type { TestRun } from "../confirm/oracle/test-run.ts";
import type { JsonObject } from "../io/json.ts";
import type { Files } from "../sandbox/files.ts";

/** Where a benchmark defines a case's task. Its `kind` is the benchmark's name. */
export type BenchmarkSource = { kind: "vul4py"; workspace: string } | { kind: "patcheval"; cve: string };

/** A patch with its test runs, from which a benchmark makes its own result files. */
export interface TestedPatch extends Omit<Trial, "evidence"> {
  result: OracleEvidence;
  case?: Case;
  /** True if the input could not be read, or its task could not be set up. */
  isFault?: boolean;
  source?: BenchmarkSource | ({ kind: "written" } & WrittenTask);
  patch?: string;
  patchEval?: { image: string; language?: Language; isVerified?: boolean };
}

/** A case's task, before anything has been built for it. Cases with equal keys share one task. */
export interface LocatedTask {
  key: unknown;
  open(runner: SuiteRunner): Promise<OracleTask>;
  /** Gives what the benchmark's results say of the task, with what the opened task adds. */
  facts?(task?: OracleTask): Pick<TestedPatch, "patchEval">;
}

export interface BenchmarkOracle<Source = BenchmarkSource> {
  /** Gives the task's part of a journal key. It must hold no path, so that a study can be moved. */
  identity(source: Source): Promise<string>;
  /** `recordsOf` looks a task up in each dataset that the user or the case names. */
  locate(source: Source, entry: Case, recordsOf: (name: string) => Promise<Task[]>): Promise<LocatedTask>;
}

/** Gathers the patches of one `sage confirm`. `run` names the agent or approach that made a patch. */
export interface Scoreboard {
  add(tested: TestedPatch & { case: Case }, run: string): Promise<void>;
  finish(): { headings: string[]; rows: (string | number | null | undefined)[][]; note?: string };
}

export interface ScoreboardContext {
  /** Writes a file in the folder that `--out` names, if there is one. A null text removes the file. */
  write(path: string[], content: string | object | null): void;
  /** Gives the fields of each label that a person has given a case. */
  labelsOf(id: string): JsonObject[];
}

/** All that sage knows of one benchmark. A reader gives undefined for an input that is not this benchmark's. */
export interface Benchmark {
  name: string;
  /** Reads the cases in a folder that has the benchmark's layout. */
  readFolder?(folder: Folder): Promise<Case[] | undefined>;
  /** Reads the cases in a file that lists patches. */
  readPatchList?(path: string): Promise<(ListedCase | BadCase)[] | undefined>;
  /** Finds the case of a log that was named on its own, from the files beside it. */
  caseOfLog?(log: string, runName: string | undefined): Promise<Case | undefined>;
  taskOfRecord?(record: JsonObject): Task | undefined;
  readTaskFile?(path: string, head: string): Promise<Task[] | undefined>;
  readTaskFolder?(path: string): Promise<Task[] | undefined>;
  /** True if a task's prompt is the start of a source file, and no instruction. */
  promptIsCode?: boolean;
  /** True if an agent cannot start from a task's image. */
  imageIsForTests?: boolean;
  /** The names of files that the harness leaves in a checkout, which an agent must not see. */
  harnessFiles?: string[];
  /** Gives a task's security tests, so that copies of them are hidden from an agent. */
  securityTests?(task: Task): Files;
  /** Gives a study's patches as the benchmark's evaluator takes them, by path. */
  exportRuns?(runs: ExportedRun[]): [path: string, text: string][];
  sourceOf?(entry: Case): BenchmarkSource | undefined;
  loadOracle?(): Promise<BenchmarkOracle>;
  /** Adds the benchmark's own reading of what one of its suites printed. */
  readOutput?(suite: Suite, output: string): Partial<Pick<TestRun, "trouble" | "failureClass">> | undefined;
  openScoreboard?(context: ScoreboardContext): Promise<Scoreboard>;
}

export interface ExportedRun {
  approach: string;
  task: Task;
  /** The task's id, in a form that is safe in a path. */
  fileName: string;
  patch: string;
  seconds: number;
  cost?: number | null;
}
