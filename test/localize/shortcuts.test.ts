// Where the code takes a shortcut for speed, the plain way of saying it is the test.
import fc from "fast-check";
import { expect, test } from "vitest";
import { sentencesOf } from "../../src/judge/terms.ts";
import { findFragment } from "../../src/syntax/fragment.ts";
import { tokenize } from "../../src/syntax/tokens.ts";

const textOf = (pieces, maxLength = 30) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
const holds = (...property) => fc.assert(fc.property(...property), { seed: 11, numRuns: 400 });

test("sentences end where a pattern splits them", () => {
  holds(textOf(["ab", "C", ".", "?", " ", "\t", "`", "*", ")", "1"]), (line) => {
    const split = line.split(/(?<=[a-z)`'"]{2}[.!?])\s+(?=[A-Z`*])/).map((sentence) => sentence.trim());
    expect(sentencesOf(line)).toEqual(split.filter(Boolean));
  });
});

test("a fragment is found wherever its tokens stand in a row", () => {
  const code = (most) => textOf(["a", "é", "'", '"', " ", "."], most);
  holds(fc.array(fc.option(code(6)), { maxLength: 8 }), code(3), (lines, fragment) => {
    const tokens = lines.flatMap((line, at) => (line === null ? [null] : tokenize(line)).map((token) => [token, at]));
    const wanted = tokenize(fragment);
    const spans = tokens.flatMap(([, first], at) =>
      wanted.length > 0 && wanted.every((token, offset) => tokens[at + offset]?.[0] === token)
        ? [{ first, last: tokens[at + wanted.length - 1][1] }]
        : [],
    );
    expect(findFragment(lines, fragment)).toEqual(spans);
  });
});
