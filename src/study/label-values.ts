import type { Provenance } from "../history/introduction.ts";

// The review page imports this list too, so this file must import nothing that a browser lacks.

export const PROVENANCES: Provenance[] = ["introduced", "inherited", "unknown"];
