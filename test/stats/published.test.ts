import { describe, expect, test } from "vitest";
import { alpha } from "../../src/stats/alpha.ts";
import { cohenKappa, fleissKappa, kappaError } from "../../src/stats/kappa.ts";
import { share, wilson } from "../../src/stats/share.ts";
import { evaluate } from "./evaluate.ts";

const unitsOf = (rows) => rows.map((values, at) => ({ task: `${at}`, values }));

/** From a line for each rater. A full stop is a missing rating. */
function byRater(...lines) {
  const raters = lines.map((line) => line.split(" ").map((cell) => (cell === "." ? null : Number(cell) || cell)));
  return unitsOf(raters[0].map((_, item) => raters.map((ratings) => ratings[item])));
}

const fromMatrix = (matrix) =>
  matrix.flatMap((row, a) => row.map((weight, b) => ({ task: `${a} ${b}`, values: [a, b], weight })));

/** To as many places as were printed. */
function expectPrinted(value, ...printed) {
  for (const text of printed) expect(value.toFixed(text.split(".")[1].length)).toBe(text);
}

describe("Krippendorff's alpha", () => {
  test("examples A and B of Computing Krippendorff's Alpha-Reliability (2011)", () => {
    expectPrinted(
      evaluate(alpha(byRater("0 1 0 0 0 0 0 0 1 0", "1 1 1 0 0 1 0 0 0 0"), "nominal")),
      "0.095",
      "0.095238",
    );
    expectPrinted(
      evaluate(alpha(byRater("a a b b d c c c e d d a", "b a b b b c c c e d d d"), "nominal")),
      "0.692",
      "0.691964",
    );
  });

  test.each([
    ["nominal", "0.743", "0.743421", "0.691358"],
    ["ordinal", "0.815", "0.815388", "0.806721"],
    ["interval", "0.849", "0.849107", "0.810845"],
    ["ratio", "0.797", "0.797403", "0.808944"],
  ])("its example C, and fast-krippendorff's, at the %s level", (level, published, computed, other) => {
    const c = byRater(
      "1 2 3 3 2 1 4 1 2 . . .",
      "1 2 3 3 2 2 4 1 2 5 . 3",
      ". 3 3 3 2 3 4 2 2 5 1 .",
      "1 2 3 3 2 4 4 1 2 5 1 .",
    );
    expectPrinted(evaluate(alpha(c, level)), published, computed);
    const three = byRater(
      ". . . . . 3 4 1 2 1 1 3 3 . 3",
      "1 . 2 1 3 3 4 3 . . . . . . .",
      ". . 2 1 3 4 4 . 2 1 1 3 3 . 4",
    );
    expectPrinted(evaluate(alpha(three, level)), other);
  });
});

describe("Cohen's kappa", () => {
  test.each([
    ["[[19,2,2],[0,3,1],[1,1,6]]", "0.63", "0.633782"],
    ["[[8,0,0,1],[0,7,0,2],[0,2,7,0],[1,1,0,0]]", "0.66", "0.662230"],
    ["[[6,1,0,0,0,1],[1,2,0,0,0,0],[0,0,1,0,0,0],[1,1,0,4,0,0],[0,1,0,1,7,0],[1,0,0,0,0,7]]", "0.71", "0.714286"],
  ])("arXiv 2609.10548, Table 4: %s", (matrix, ...printed) => {
    expectPrinted(evaluate(cohenKappa(fromMatrix(JSON.parse(matrix)))), ...printed);
  });

  test("Viera and Garrett (2005)", () => {
    const units = fromMatrix(JSON.parse("[[15,10],[5,70]]"));
    const kappa = evaluate(cohenKappa(units));
    const observed = evaluate(
      share(units.flatMap(({ task, values: [a, b], weight }) => Array(weight).fill([task, a === b]))),
    );
    expect(kappa).toBeCloseTo(4 / 7, 12);
    expectPrinted(observed, "0.85");
    expectPrinted((observed - kappa) / (1 - kappa), "0.65");
  });

  test("SAS's output, with its errors and intervals", () => {
    const units = fromMatrix(JSON.parse("[[0,4,1],[0,8,0],[0,1,5]]"));
    const printed = (weights) => {
      const { error, interval } = kappaError(units, weights);
      return [error, ...interval].map((value) => value.toFixed(4));
    };
    expectPrinted(evaluate(cohenKappa(units)), "0.4842", "0.484163");
    expectPrinted(evaluate(cohenKappa(units, "linear")), "0.4701", "0.470120");
    expectPrinted(evaluate(cohenKappa(units, "quadratic")), "0.450161");
    expect(printed("none")).toEqual(["0.1380", "0.2137", "0.7547"]);
    expect(printed("linear")).toEqual(["0.1457", "0.1845", "0.7558"]);
  });

  test("R's irr on anxiety: nobody gives a 5, and irr closes that gap", () => {
    const raters = ["3 6 4 6 2 4 2 4 3 3 2 3 3 3 2 2 1 3 3 4", "2 1 4 4 3 2 1 6 1 1 1 2 3 3 1 1 3 3 2 2"];
    const [full, closed] = [byRater(...raters), byRater(...raters.map((line) => line.replaceAll("6", "5")))];
    expectPrinted(evaluate(cohenKappa(full)), "-0.006289308");
    expectPrinted(evaluate(cohenKappa(closed, "linear")), "0.1459075");
    expectPrinted(evaluate(cohenKappa(closed, "quadratic")), "0.2520325");
    expectPrinted(evaluate(cohenKappa(full, "linear")), "0.126214");
    expectPrinted(evaluate(cohenKappa(full, "quadratic")), "0.229798");
  });
});

describe("Fleiss' kappa", () => {
  test("Wikipedia's example", () => {
    const counts = JSON.parse(
      "[[0,0,0,0,14],[0,2,6,4,2],[0,0,3,5,6],[0,3,9,2,0],[2,2,8,1,1],[7,7,0,0,0],[3,2,6,3,0],[2,5,3,2,2],[6,5,2,1,0],[0,2,2,3,7]]",
    );
    const rows = counts.map((row) => row.flatMap((count, category) => Array(count).fill(category)));
    expectPrinted(evaluate(fleissKappa(unitsOf(rows))), "0.210", "0.209931");
  });

  test("Fleiss (1971)", () => {
    const patients = `444444 222555 233335 555555 222444 113333 333355 113334 114444 555555
      144444 124444 222333 144444 224445 333335 111455 111112 224444 133555
      555555 244444 224555 114444 144445 222224 111155 224444 133333 555555`;
    expectPrinted(evaluate(fleissKappa(unitsOf(patients.split(/\s+/).map((row) => [...row])))), "0.430", "0.4302445");
  });
});

test("Wilson's interval has the two shares at which the score test just rejects", () => {
  for (const bound of wilson(54, 60)) {
    expect(Math.abs(0.9 - bound) / Math.sqrt((bound * (1 - bound)) / 60)).toBeCloseTo(1.959964, 6);
  }
  expect([wilson(0, 7)[0], wilson(7, 7)[1]]).toEqual([0, 1]);
});
