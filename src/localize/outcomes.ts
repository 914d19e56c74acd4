import { concurrently } from "../io/concurrently.ts";
import { isDiskFull } from "../io/errors.ts";
import { ModelUnusable } from "../models/send.ts";
import type { CaseData } from "../runs/case-data.ts";
import type { Found } from "../runs/discover.ts";
import { type Run, readFound, type Unread, unread } from "../runs/read.ts";
import { type CaseRecord, type CaseRows, rowsOf } from "../store/rows.ts";
import { errorRecord, localizeRun, type Method } from "./localize-run.ts";

/** Localizes what was found, in order, on this thread. Only its rows are kept of a case, so its trace can be let go. */
export function outcomes(found: Found, caseData: CaseData, method: Method): AsyncGenerator<CaseRows> {
  return concurrently(readFound(found), method.judge.concurrency, async (input) =>
    rowsOf(await recordOf(input, caseData, method), 0),
  );
}

async function recordOf(input: Run | Unread, caseData: CaseData, method: Method): Promise<CaseRecord> {
  if ("fault" in input) return errorRecord(input, method.judge);
  try {
    return await localizeRun(await caseData.join(input), method);
  } catch (error) {
    // With nowhere to keep answers, going on would pay for them and lose them.
    if (error instanceof ModelUnusable || isDiskFull(error)) throw error;
    return errorRecord(unread(input.case, error), method.judge);
  }
}
