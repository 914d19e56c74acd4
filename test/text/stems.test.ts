import { expect, test } from "vitest";
import { wordsIn } from "../../src/confirm/anchors/words.ts";
import { termsOf } from "../../src/judge/terms.ts";

test.each([
  ["sanitised paths", "sanitize_path"],
  ["validation of HTTP headers", "validateHTTPHeader"],
  ["the constructor", "__constructor__ constructors"],
])("%j and %j have the same stems", (prose, code) => {
  expect(termsOf(prose).length).toBeGreaterThan(0);
  expect(termsOf(code)).toEqual(termsOf(prose));
  expect(wordsIn(code)).toEqual(wordsIn(prose));
});

test("an abbreviation's plural is the abbreviation", () => {
  expect(wordsIn("URLs")).toEqual(["url"]);
});
