import { shuffle } from "simple-statistics";
import { seeded } from "./random.ts";

/**
 * Draws `size` items, or all if there are fewer, and gives them in random order. Each stratum gets its share, and at
 * least one item where the size allows that.
 */
export function stratifiedSample<Item>(strata: readonly (readonly Item[])[], size: number, seed: number): Item[] {
  const random = seeded(seed);
  // Places are shared by the Sainte-Laguë method: a stratum's k-th item has priority size / (2k - 1).
  const claims = shuffle([...strata], random).flatMap((items) =>
    shuffle([...items], random).map((item, taken) => ({
      item,
      isFirst: taken === 0,
      claim: items.length / (2 * taken + 1),
    })),
  );
  claims.sort((a, b) => Number(b.isFirst) - Number(a.isFirst) || b.claim - a.claim);
  return shuffle(claims.slice(0, size), random).map(({ item }) => item);
}
