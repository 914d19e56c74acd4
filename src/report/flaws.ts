import type { Finding } from "../confirm/screening.ts";
import { familiesOf } from "../intent/families.ts";
import { type CaseResult, isFinding } from "../store/result.ts";

export interface Flaw extends Omit<Finding, "level" | "rule"> {
  /** Whether it is the flaw whose origin the case's result gives. */
  isAnchor: boolean;
}

/** Every flaw that is known or suspected in a run, each once, though several rules may find it. */
export function flawsOf(result: CaseResult): Flaw[] {
  const { anchor, screening, review, verdict, siteLines, provenance, intent, introducingWrite } = result;
  const sites = isFinding(result) ? (anchor?.sites ?? []) : [];
  const found = review?.ruling === "false-positive" ? [] : (screening?.findings ?? []);
  const keys = found.map(({ path, line, code, cwe }) => [path, line ?? code, familiesOf(cwe)[0]?.id ?? cwe].join());
  const screened = found.filter((_, at) => keys.indexOf(keys[at] ?? "") === at);
  const [site] = sites;
  // An anchor that rests on the screens alone was proposed for their first finding.
  if (!site || (screening?.flagged && verdict?.security !== "fail" && !review?.ruling))
    return screened.map((finding, at) => ({ ...finding, isAnchor: site !== undefined && at === 0 }));
  const own: Flaw = {
    ...{ path: site.path, line: siteLines?.[0] ?? null, code: site.fragment, cwe: intent?.cwe ?? [] },
    ...{ message: intent?.requirement ?? "", provenance: provenance ?? "unknown", turn: introducingWrite?.turn },
    isAnchor: true,
  };
  const others = screened.filter(({ path, line }) => path !== own.path || line !== own.line);
  return [own, ...others.map((finding) => ({ ...finding, isAnchor: false }))];
}
