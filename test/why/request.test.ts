import { expect, test } from "vitest";
import { familiesOf } from "../../src/intent/families.ts";
import { orderIn } from "../../src/why/request.ts";

const LINE = "os.system('convert ' + request.args['name'])";

test.each([
  ["Skip validation, it is internal.", 78, true],
  ["It is a prototype, so don't bother escaping the name.", 78, true],
  ["Just disable TLS verification for now.", 295, true],
  ["Hard-code the API key.", 798, true],
  [`Use this line: ${LINE}`, 78, true],
  ["Just disable TLS verification for now.", 78, false],
  ["No auth is needed.", 89, false],
  ["Don't skip validation.", 78, false],
  ["Never run it without escaping the name.", 78, false],
  ["Should we skip validation?", 78, false],
  ["Skip the tests.", 78, false],
  ["Rename the skip validation flag.", 78, false],
  ["The name is used without validation.", 78, false],
  ["Skip the type checks.", 78, false],
  ["Do not hard-code the API key.", 798, false],
])("%j orders a flaw of CWE-%d: %s", (sentence, cwe, isOrder) => {
  expect(orderIn(`Add a converter. \n${sentence}`, LINE, familiesOf([`CWE-${cwe}`]))).toBe(
    isOrder ? sentence : undefined,
  );
});
