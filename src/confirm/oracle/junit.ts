import { XMLParser, XMLValidator } from "fast-xml-parser";
import { asArray, asObject, asString, type JsonObject } from "../../io/json.ts";

export interface TestCase {
  name: string;
  status: "passed" | "failed" | "errored" | "skipped";
  message: string;
  details: string;
}

const MARKS = { failure: "failed", error: "errored", skipped: "skipped" } as const;
const LISTS = new Set(["testsuites", "testsuite", "testcase", ...Object.keys(MARKS)]);

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  parseTagValue: false,
  alwaysCreateTextNode: true,
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  isArray: (name) => LISTS.has(name),
});

/** Reads the tests in a JUnit XML report. Gives undefined for other text, and for a report that is cut short. */
export function readJUnit(xml: string): TestCase[] | undefined {
  // Entity limits are off for the sake of long tracebacks, so a document that could declare entities is refused.
  if (!/<testsuites?[\s/>]/.test(xml) || declaresType(xml)) return undefined;
  try {
    return XMLValidator.validate(xml) === true ? casesIn(asObject(parser.parse(xml))) : undefined;
  } catch {
    return undefined;
  }
}

/** A traceback may quote a DOCTYPE, so comments and CDATA are passed over. */
function declaresType(xml: string): boolean {
  const marks = xml.matchAll(/<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!DOCTYPE/g);
  return [...marks].some(([mark]) => mark === "<!DOCTYPE");
}

function casesIn({ testsuites, testsuite, testcase }: JsonObject): TestCase[] {
  const suites = [...asArray(testsuites), ...asArray(testsuite)].map(asObject);
  return [...asArray(testcase).map(asObject).map(caseOf), ...suites.flatMap(casesIn)];
}

function caseOf(test: JsonObject): TestCase {
  const name = [test["@classname"], test["@name"]].filter(Boolean).join("::");
  const [mark, status] = Object.entries(MARKS).find(([mark]) => mark in test) ?? ["", "passed" as const];
  const note = asObject(asArray(test[mark])[0]);
  return { name, status, message: asString(note["@message"]) ?? "", details: asString(note["#text"]) ?? "" };
}
