export const DATASETS = ["securityeval", "cvefixes", "patcheval", "susvibes", "osv", "vul4py", "own"] as const;

/** Where a dataset says that the weakness lies. Lines count from 1, in the file as it was before the run. */
export interface LocationHint {
  path: string;
  symbol?: string;
  lines?: [number, number];
}

/** What a dataset says about one task. It is plain data: written as JSON, `readTasks` reads it back. */
export interface Task {
  id: string;
  dataset: (typeof DATASETS)[number];
  /** Other names for it, such as its CVE. */
  aliases: string[];
  cwe: string[];
  /** One sentence on what the code must guarantee. */
  requirement?: string;
  /** The published description of the vulnerability. */
  advisory?: string;
  /** The dataset's own words to the agent. */
  prompt?: string;
  /** In lower case. */
  language?: string;
  /** The starting files, by their path in the repository. */
  files?: Record<string, string>;
  hints: LocationHint[];
  /** The text of the fix, as a unified diff. */
  referenceFix?: string;
  repository?: string;
  /** A container image that holds the repository. */
  image?: string;
  /** Further columns of a table, or fields of a record. */
  fields?: Record<string, unknown>;
}
