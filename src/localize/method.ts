import type { OpenJudge } from "../judge/registry.ts";
import type { Rule } from "../origin/rule.ts";
import type { Store } from "../store/store.ts";

/** How every case of one analysis is worked out. */
export interface Method extends OpenJudge {
  rule: Rule;
  repeats: number;
  store: Store;
  /** Whether requests are only counted, and neither sent nor exported. */
  isEstimate?: boolean;
  signal?: AbortSignal;
}
