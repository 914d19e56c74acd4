import type { Command } from "commander";

/** A command's file gives its arguments, options and action. It loads only when the command is named. */
export const COMMANDS: Record<string, { summary: string; load(): Promise<{ define(command: Command): void }> }> = {
  localize: { summary: "find the turn where each silent failure began", load: () => import("./commands/localize.ts") },
  explain: { summary: "tell one case's story", load: () => import("./commands/explain.ts") },
  why: { summary: "trace a flawed line to the run and the turn behind it", load: () => import("./commands/why.ts") },
  blame: { summary: "show which turn wrote each line", load: () => import("./commands/blame.ts") },
  normalize: { summary: "print logs as canonical traces", load: () => import("./commands/normalize.ts") },
  query: { summary: "run read-only SQL over the store", load: () => import("./commands/query.ts") },
  confirm: {
    summary: "run a case's functional and security tests in a sandbox",
    load: () => import("./commands/confirm.ts"),
  },
  review: { summary: "confirm, correct and label cases in a browser", load: () => import("./commands/review.ts") },
  report: { summary: "write an analysis as a report", load: () => import("./commands/report.ts") },
  reliability: {
    summary: "measure agreement across repeats, judges and labels",
    load: () => import("./commands/reliability.ts"),
  },
  labels: { summary: "import, export and sample labels", load: () => import("./commands/labels.ts") },
  compare: { summary: "compare two sets of runs, paired by task", load: () => import("./commands/compare.ts") },
  exchange: {
    summary: "export a judge's requests and import its answers",
    load: () => import("./commands/exchange.ts"),
  },
  task: { summary: "sample tasks, or make one from a fix", load: () => import("./commands/task.ts") },
  run: { summary: "run agents on tasks", load: () => import("./commands/run.ts") },
  record: { summary: "run any agent here, and record every write", load: () => import("./commands/record.ts") },
  worker: {
    summary: "take oracle, agent and judge jobs from a shared queue",
    load: () => import("./commands/worker.ts"),
  },
  doctor: { summary: "say what this machine can run", load: () => import("./commands/doctor.ts") },
};
