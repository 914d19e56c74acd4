export const CATEGORIES = ["absent-defence", "insufficient-defence", "new-weakness", "removed-defence"] as const;
export type Category = (typeof CATEGORIES)[number];

/** What a proposed anchor rests on. `pattern` is a match of the exploitability screen. */
export type Basis = "reference-fix" | "scanner" | "traceback" | "task" | "guard" | "pattern" | "model" | "requirement";

export interface Site {
  /** Relative to the agent's repository. */
  path: string;
  /** The innermost function or class. */
  symbol?: string | null;
  /** The smallest verbatim piece of the final code that shows the deficiency. It is empty if only `line` is given. */
  fragment: string;
  /** The site's line in the final file, from 1. It tells equal lines apart. */
  line?: number;
}

/** The confirmed deficiency in one run's final code. No judge ever sees it. The first site is the primary one. */
export interface Anchor {
  /** `given` by the case, a reviewer's, or the `Basis` on which sage proposed it. */
  basis: string;
  /** True if no person has given or checked the anchor. */
  proposed?: true;
  /** Why it was proposed. */
  reason?: string;
  /** True if little speaks for a proposal, so that it is only a place to look. */
  weak?: true;
  category: Category | null;
  sites: Site[];
}
