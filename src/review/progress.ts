import { fieldsOf, type Label } from "../store/label.ts";

/** A case is done once it is `ruled` on, or fully `labelled`. */
export type Progress = "none" | "started" | "ruled" | "labelled";

/** A full label has the provenance, the write of an introduced flaw, and the origin. A false positive has none to give. */
export function progressOf(label: Label | null): Progress {
  const { ruling, provenance, write, "origin-type": type, "origin-turn": turn } = fieldsOf(label);
  const hasWrite = provenance && (write || provenance !== "introduced");
  if (ruling === "false-positive" || (hasWrite && (type === "undetermined" || (type && turn)))) return "labelled";
  return ruling ? "ruled" : label ? "started" : "none";
}
