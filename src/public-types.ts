// The types that the exported functions mention, directly or through one another. `npm run lint` checks that none is missing.

export type { Log, Normalizer, Surroundings } from "../normalizers/normalizer.ts";
export type { Detail, Dialect, FileImage } from "../normalizers/tools/tool.ts";
export type { BenchmarkSource } from "./benchmarks/benchmark.ts";
export type { Anchor, Category, Site } from "./cases/anchor.ts";
export type { Case, Outcome, RunOutcome, Verdict } from "./cases/case.ts";
export type { LocationHint } from "./cases/tasks/task.ts";
export type { Confirmed, ConfirmResult } from "./confirm/confirm-case.ts";
export type { Admission } from "./confirm/oracle/admission.ts";
export type { Doubt } from "./confirm/oracle/doubt.ts";
export type { OracleEvidence, OracleOutcome } from "./confirm/oracle/evidence.ts";
export type { ExecutedWrite } from "./confirm/oracle/snapshots.ts";
export type { Language, WrittenTask } from "./confirm/oracle/task.ts";
export type { Failure, TestRun, Trouble } from "./confirm/oracle/test-run.ts";
export type { Review, Ruling } from "./confirm/review.ts";
export type { Finding as ScreenFinding, Screen, Screening } from "./confirm/screening.ts";
export type { BlamedHunk, BlamedLine } from "./history/blame.ts";
export type { Condition, PatchCheck } from "./history/history.ts";
export type { Provenance } from "./history/introduction.ts";
export type { Intent } from "./intent/intent.ts";
export type { DeclaredTool } from "./io/declared-tool.ts";
export type { DamagedLine, JsonLine } from "./io/json.ts";
export type { TurnSelection } from "./judge/candidates.ts";
export type {
  Answer,
  Brief,
  Chances,
  ChoiceOf,
  Dimension,
  Judge,
  JudgeIdentity,
  Reading,
  Stage,
} from "./judge/judge.ts";
export type { WordsField } from "./judge/own-words.ts";
export type { Quotation } from "./judge/quotation.ts";
export type { Spending } from "./models/cost.ts";
export type { Estimate } from "./models/estimate.ts";
export type { Ask, Prompt, Question, Reply, Usage } from "./models/model.ts";
export type { KeyedPrompt } from "./models/vendor.ts";
export type { Finding, MissedDetection } from "./origin/findings.ts";
export type { Link } from "./origin/links.ts";
export type { Origin } from "./origin/origin.ts";
export type { OriginType, Rule } from "./origin/rule.ts";
export type { RunnerUp } from "./origin/runner-up.ts";
export type { ShownLine } from "./origin/story.ts";
export type { Dispatch, JobKind } from "./queue/dispatch.ts";
export type { ReportFormat } from "./report/export.ts";
export type { Ending, SandboxKind } from "./sandbox/sandbox.ts";
export type { Figure } from "./stats/figure.ts";
export type { Interval } from "./stats/share.ts";
export type { Statistic, Tally } from "./stats/tally.ts";
export type { TaskMix } from "./stats/task-mix.ts";
export type { CaseResult, Confirmation, LaterEdit, Status, Traced } from "./store/result.ts";
export type { Agreement, Confusion, Disagreement } from "./study/agreement.ts";
export type { Opinion } from "./study/comparison.ts";
export type { Standing } from "./study/facts.ts";
export type { Header } from "./trace/builder.ts";
export type { Operation } from "./trace/operations.ts";
export type {
  Append,
  Call,
  ContextMessage,
  Delete,
  DiskSnapshot,
  Edit,
  Move,
  Opaque,
  Patch,
  Pointer,
  Put,
  Replace,
  Shell,
  Sight,
  Splice,
  Undo,
} from "./trace/schema.ts";
export type { Trace, Turn } from "./trace/trace.ts";
