import { resolve } from "node:path";
import type { Case } from "../cases/case.ts";
import { SageError } from "../io/errors.ts";
import type { Answers } from "../models/open-model.ts";
import type { CaseResult } from "../store/result.ts";
import type { CaseRows } from "../store/rows.ts";
import type { Cache } from "./cache.ts";

/** A finished case. The bulk of its rows waits in the cache under `key`, so that memory does not grow with the study. */
export type Outcome = CaseRows | (Omit<CaseRows, "tables"> & { key: string });

/** A finished case as the cache keeps it. */
export interface CachedCase extends Omit<CaseRows, "definition"> {
  /** Where the case was read that time. Its reason may start with that. */
  place: string;
  /** The model's answers that went into it. */
  answers?: Answers;
}

/** The outcome of a cached case, under the names by which the case was reached this time. */
export function outcomeOf(
  { result, undecided, digest, place }: CachedCase,
  key: string,
  entry: Case,
  logHash: string,
): Outcome {
  const renamed = (each: CaseResult): CaseResult => {
    const reason = each.reason?.startsWith(`${place}: `) ? entry.place + each.reason.slice(place.length) : each.reason;
    return { ...each, id: entry.id, source: entry.log ?? null, reason };
  };
  return {
    result: renamed(result),
    undecided: undecided && renamed(undecided),
    definition: definitionOf(entry, logHash),
    digest,
    key,
  };
}

/** A case as it is stored: with absolute paths, so that it can be opened again from any folder. */
export function definitionOf(entry: Case, logHash?: string): Case & { logHash?: string } {
  const absolute = (path: string | undefined): string | undefined => path && resolve(path);
  const { log, patch, base, referenceFix, securityOutput, oracle } = entry;
  return {
    ...entry,
    log: absolute(log),
    patch: absolute(patch),
    base: absolute(base),
    referenceFix: absolute(referenceFix),
    securityOutput: absolute(securityOutput),
    oracle: oracle && { ...oracle, overlay: absolute(oracle.overlay) },
    logHash,
  };
}

/** The rows of an outcome. They are read from the cache only if the database turns out to lack them. */
export function rowsIn(cache: Cache, outcome: Outcome): CaseRows {
  if ("tables" in outcome) return outcome;
  return {
    ...outcome,
    get tables() {
      const cached = cache.get<CachedCase>(outcome.key);
      if (!cached) throw new SageError("the store's cache was deleted while it was in use; run the command again");
      return cached.tables;
    },
  };
}
