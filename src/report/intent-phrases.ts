import type { Intent } from "../intent/intent.ts";

const PHRASES = {
  advisory: "From the advisory",
  cwe: "From the CWE",
  task: "Inferred from the task",
  scanner: "Inferred from a scanner's finding",
  model: "Inferred by the judge's model",
  general: "Only a general stand-in",
};

/** Says where a requirement came from, unless the case gave it. */
export function basisPhrase({ basis, source = "task" }: Intent): string | undefined {
  return basis === "given" ? undefined : PHRASES[basis === "inferred" ? source : basis];
}
