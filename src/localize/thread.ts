import { notingReads, type Stamps } from "../io/stamps.ts";
import { rulesJudge } from "../judge/rules/rules-judge.ts";
import { type CaseData, openCaseData } from "../runs/case-data.ts";
import type { CaseRows } from "../store/rows.ts";
import { Store } from "../store/store.ts";
import { outcomes } from "./outcomes.ts";
import type { Batch, BatchResult } from "./threads.ts";

const judge = rulesJudge();
let shared: { store: Store; caseData: CaseData } | undefined;

/** What a worker thread does with one batch. It reads the store's journal, and never opens the database. */
export default async function localizeBatch({ found, sources, rule, repeats, ...batch }: Batch): Promise<BatchResult> {
  shared ??= { store: new Store(batch.store), caseData: await openCaseData(sources) };
  const { store, caseData } = shared;
  const stamps: Stamps = {};
  const cases: CaseRows[] = [];
  await notingReads(stamps, async () => {
    for await (const rows of outcomes(found, caseData, { judge, rule, repeats, store })) cases.push(rows);
  });
  return { cases, stamps, matched: caseData.takeMatched() };
}
