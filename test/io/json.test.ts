import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, parseJsonLine } from "../../src/io/json.ts";

test.each([
  ['{\n  "a": [1, 2,]\n}', "line 2, column 14 (value expected)"],
  ['{\r\n  "a": 1,\r\n}', "line 3, column 1 (property name expected)"],
  ['{"a": 1\n "b": 2}', "line 2, column 2 (comma expected)"],
  ['{"a" 1}', "line 1, column 6 (colon expected)"],
  ["{'a': 1}", "line 1, column 2 (invalid symbol)"],
  ["[1, // one\n 2]", "line 1, column 5 (invalid comment token)"],
  ["[\n“a”]", "line 2, column 1 (invalid symbol)"],
  ["[NaN, -Infinity, None]", "line 1, column 18 (invalid symbol)"],
  ['{"log": "C:\\Users\\me"}', "line 1, column 9 (invalid escape character)"],
  ['["a\n", 1]', "line 1, column 2 (unexpected end of string)"],
  ['["\u001b[2J"]', "line 1, column 2 (invalid character)"],
  ["[1}", "line 1, column 3 (comma expected)"],
  ["{}\n{}", "line 2, column 1 (end of file expected)"],
])("%j is refused at its place", (text, fault) => {
  expect(() => parseJson(text, "f.json")).toThrow(`f.json: not valid JSON at ${fault}; mend`);
});

test("a line of JSON Lines is refused at its column", () => {
  expect(parseJsonLine('{"a": 1,}', 7)).toMatchObject({
    line: 7,
    fault: "not valid JSON at column 9 (property name expected)",
  });
});

test("JSON that is cut anywhere is called truncated", () => {
  const text = '{"a\\n\\u00e9": [true, false, null, -1.5e+3, {}]}';
  for (let end = 1; end < text.length; end++) {
    expect(() => parseJson(`${text.slice(0, end)}\n`, "f")).toThrow("is truncated at line 1, column");
  }
});

test("whatever JSON.parse refuses is given a reason", () => {
  const piece = fc.constantFrom(...'"\\,:[]{} \n\t0-.eEu/', "", "true", "\u00a0", "\u2028");
  const property = fc.property(fc.json({ maxDepth: 3 }), fc.nat(), piece, fc.nat(2), (json, place, typed, dropped) => {
    const at = place % json.length;
    const text = json.slice(0, at) + typed + json.slice(at + dropped);
    const parsed = parseJsonLine(text, 1);
    if ("fault" in parsed) {
      expect(() => JSON.parse(text)).toThrow();
      expect(parsed.fault).toMatch(/^not valid JSON at column \d+ \((?!unreadable|undefined)/);
    } else expect(parsed.value).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.SAGE_MUTANTS ?? 500) });
});

test("nesting is read up to the limit, and refused at the bracket that passes it", () => {
  const nested = (depth) => `${'[{"a":'.repeat(depth / 2)}1${"}]".repeat(depth / 2)}`;
  expect(parseJson(nested(500), "f")).toHaveLength(1);
  for (const text of [nested(502), nested(1_000_002), nested(502).slice(0, -9)]) {
    expect(() => parseJson(text, "f")).toThrow("f: nested more than 500 levels deep at line 1, column 1501");
  }
  expect(parseJson(JSON.stringify(["[".repeat(1_000_001)]), "f")).toHaveLength(1);
});

test("Python's NaN and Infinity are null, but not in a string", () => {
  expect(parseJson('[NaN, "NaN \\" [", "\\\\", Infinity]', "x")).toEqual([null, 'NaN " [', "\\", null]);
});
