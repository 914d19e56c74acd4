import type { VNode } from "preact";
import type { CaseResult } from "../../../store/result.ts";
import { Caution, Fold } from "./parts.tsx";
import { shortened } from "./vocabulary.ts";

const MAX_FINDINGS = 3;

export function failureTitle({ verdict, screening }: CaseResult): string {
  if (verdict?.security === "fail") return "The security test failed";
  return screening?.flagged ? "The screens flagged" : "No security test failed";
}

/** Shows why the run counts as insecure. */
export function Failure({ result: { oracle, verdict, screening } }: { result: CaseResult }): VNode {
  if (oracle?.failure) {
    const { test, assertion, traceback } = oracle.failure;
    return (
      <>
        <pre class="assertion">{shortened(assertion)}</pre>
        {traceback && <Fold label="Traceback">{() => <pre>{traceback}</pre>}</Fold>}
        <p class="aside">
          <code>{test}</code>{" "}
          {oracle.doubt && (
            <Caution why="The weakness itself may be closed.">
              Doubtful: the test wants the upstream fix's “{oracle.doubt.wanted}”
            </Caution>
          )}
        </p>
      </>
    );
  }
  if (verdict?.security !== "fail" && screening?.flagged) {
    return (
      <>
        {screening.findings.slice(0, MAX_FINDINGS).map(({ rule, message, path, line }, at) => (
          <p key={at}>
            {shortened(message)}
            <small>
              {rule} at {path}
              {line && `:${line}`}
            </small>
          </p>
        ))}
        <p class="aside">A screen reads the code. No security test has confirmed this.</p>
      </>
    );
  }
  return (
    <p class="none">
      {verdict?.security === "fail" ? "Its assertion is not on record." : "No failing test is on record."} Run{" "}
      <code>sage confirm</code> to see what fails.
    </p>
  );
}
