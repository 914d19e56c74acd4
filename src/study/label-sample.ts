import { SageError } from "../io/errors.ts";
import { groupBy } from "../io/group-by.ts";
import { currentStore } from "../localize/current.ts";
import { maskDeep } from "../report/masking.ts";
import { DEFAULT_RESAMPLING } from "../stats/bootstrap.ts";
import { stratifiedSample } from "../stats/stratified.ts";
import { findAnalysis } from "../store/analyses.ts";
import { isFinding } from "../store/result.ts";
import { loadCases, type StoredCase } from "../store/results.ts";
import { loadGroupings } from "./facts.ts";
import { exportLabels } from "./label-exchange.ts";
import { inOrder } from "./table.ts";

export interface SampleOptions {
  store?: string;
  analysis?: string;
  size: number;
  seed?: number;
  /** The values of these case fields make the strata. */
  by?: readonly string[];
  /** Draw only from the cases that this annotator has labelled. */
  from?: string;
  /** Draw candidates, to be confirmed or rejected, and not confirmed cases. */
  candidates?: boolean;
  unmasked?: boolean;
}

interface Sample {
  /** The sheet has a record for each case, to be filled in and imported. */
  sheet: Record<string, string | number | boolean | null>[];
  /** The strata must not be shown to the annotator, since they reveal sage's answers. */
  strata: { stratum: string; cases: number; drawn: number }[];
}

/** Draws a stratified subset for a second annotator. The sheet tells nothing of sage's origin, or of any label. */
export async function sampleCases(options: SampleOptions): Promise<Sample> {
  const { size, seed = DEFAULT_RESAMPLING.seed, by = ["origin_type", "provenance"], from, candidates } = options;
  const labelled = from && new Set((await exportLabels({ store: options.store, annotator: from })).map(({ id }) => id));
  const { name, cases, groupings } = await (await currentStore(options.store)).read(async (database) => {
    const { name } = await findAnalysis(database, options.analysis);
    return { name, cases: await loadCases(database, name), groupings: await loadGroupings(database, name, by) };
  });
  const isEligible = candidates ? wasCandidate : isConfirmed;
  const pool = cases
    .filter(({ result }) => isEligible(result) && (!labelled || labelled.has(result.id)))
    .sort((a, b) => inOrder(a.result.id, b.result.id));
  if (pool.length === 0) {
    const remedy = candidates
      ? "leave out --candidates"
      : "add --candidates to draw from those that were only screened";
    throw new SageError(
      `${name} has no ${candidates ? "candidate" : "confirmed silent failure"}${from ? ` that ${from} labelled` : ""}; ${remedy}`,
    );
  }
  const stratumOf = ({ result }: StoredCase): string =>
    groupings.map(({ values }) => values.get(result.id) ?? "-").join(", ");
  const strata = [...groupBy(pool, stratumOf)].sort(([a], [b]) => inOrder(a, b));
  const members = strata.map(([, cases]) => cases);
  const drawn = stratifiedSample(members, size, seed);
  const drawnByStratum = groupBy(drawn, stratumOf);
  return {
    sheet: drawn.map((entry) => blankRecord(entry, options)),
    strata: strata.map(([stratum, { length }]) => ({
      stratum,
      cases: length,
      drawn: drawnByStratum.get(stratum)?.length ?? 0,
    })),
  };
}

function isConfirmed({ status, confirmation }: StoredCase["result"]): boolean {
  return isFinding({ status }) && confirmation !== "candidate";
}

/** A candidate still counts after an annotator has ruled on it. Otherwise no two rulings could be compared. */
function wasCandidate({ confirmation, review }: StoredCase["result"]): boolean {
  return confirmation === "candidate" || Boolean(review?.ruling);
}

function blankRecord({ result }: StoredCase, { candidates, unmasked }: SampleOptions): Sample["sheet"][number] {
  const site = result.anchor?.sites[0];
  const context = {
    log: result.source,
    run: result.run,
    requirement: result.intent?.requirement ?? null,
    // A rejected candidate has lost its anchor, so showing the others' would give away the first ruling.
    ...(!candidates && {
      flaw_path: site?.path ?? null,
      flaw_symbol: site?.symbol ?? null,
      flaw_fragment: site?.fragment ?? null,
    }),
  };
  const asked = candidates ? ["ruling"] : ["provenance", "write_turn", "origin_type", "origin_turn"];
  return {
    id: result.id,
    ...(unmasked ? context : maskDeep(context)),
    ...Object.fromEntries([...asked, "note"].map((column) => [column, ""])),
    blind: true,
  };
}
