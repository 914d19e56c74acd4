import { openJudge } from "../judge/registry.ts";
import { type CaseData, openCaseData } from "../runs/case-data.ts";
import { Store } from "../store/store.ts";
import { Cache } from "./cache.ts";
import type { Outcome } from "./outcome.ts";
import type { Job } from "./plan.ts";
import type { BatchResult, ThreadSettings } from "./pool.ts";
import { Localizer } from "./run.ts";

let opened: Promise<{ localizer: Localizer; caseData: CaseData }> | undefined;

async function open(settings: ThreadSettings): NonNullable<typeof opened> {
  const store = new Store(settings.store);
  const method = { ...settings, ...(await openJudge(settings.judge, { journal: store.journal })), store };
  const caseData = await openCaseData({ ...settings, hasSeveralRuns: true });
  return { localizer: new Localizer(method, caseData, new Cache(store.folder)), caseData };
}

/** What a worker thread does with one batch of jobs. It reads the store's journal, and never opens the database. */
export default async function runBatch(batch: { jobs: Job[]; settings: ThreadSettings }): Promise<BatchResult> {
  opened ??= open(batch.settings);
  const { localizer, caseData } = await opened;
  const outcomes: Outcome[] = [];
  for await (const outcome of localizer.run(batch.jobs)) outcomes.push(outcome);
  return { outcomes, matched: caseData.takeMatched() };
}
