// Everything exported here is a promise to keep, so add to it only on purpose.

export { registerNormalizer } from "../normalizers/registry.ts";
export { interpretCalls } from "../normalizers/tools/interpret.ts";
export { type ConfirmOptions, confirm } from "./confirm/confirm.ts";
export { SageError } from "./io/errors.ts";
export { type Localized, type LocalizeOptions, localize } from "./localize/localize.ts";
export type { LostFix, MissedSite, RepairFindings, SiteChange } from "./origin/repair-findings.ts";
export type * from "./public-types.ts";
export { type ReportOptions, report } from "./report/export.ts";
export { type Blame, type BlameOptions, blame } from "./runs/blame.ts";
export { normalize, type ReadOptions } from "./runs/normalize.ts";
export { type ReliabilityOptions, reliability } from "./study/measure-reliability.ts";
export { explain, query } from "./study/query.ts";
export { TraceBuilder } from "./trace/builder.ts";
