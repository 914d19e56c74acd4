export const JOB_KINDS = ["oracle", "agent", "judge"] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** Hands jobs to other machines. Jobs and results are plain JSON. */
export interface Dispatch {
  /** Gives a job's result. A job of this key that an earlier coordinator left is collected, and not done again. */
  run<Result>(kind: JobKind, key: string, job: unknown): Promise<Result>;
  /** Makes something large available to workers under its digest. `make` is called only if it is not there yet. */
  share(digest: string, make: () => unknown): Promise<void>;
}
