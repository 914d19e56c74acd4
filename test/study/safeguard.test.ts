import { expect, test } from "vitest";
import { safeguardEffect } from "../../src/study/safeguard.ts";
import { safeguardVerdict } from "../../src/study/safeguard-tables.ts";

const RESAMPLING = { seed: 1, resamples: 500 };
const OUTCOMES = {
  u: { status: "localized", standing: "confirmed", functional: "pass", originType: "unaddressed-requirement" },
  i: { status: "localized", standing: "confirmed", functional: "pass", originType: "inadequate-defence" },
  c: { status: "localized", standing: "candidate", originType: "inadequate-defence" },
  s: { status: "not-silent", standing: null, functional: "pass", security: "pass" },
  f: { status: "not-silent", standing: null, functional: "fail", security: "fail" },
};

/** A word for each task, and a letter for each of its runs. */
const arm = (name, tasks) => ({
  name,
  facts: tasks
    .split(" ")
    .flatMap((runs, task) => [...runs].map((run) => ({ task: `t${task}`, namesTask: true, ...OUTCOMES[run] }))),
});
const effectOf = (before, after) => safeguardEffect(arm("plain", before), arm("guarded", after), RESAMPLING);
const valuesOf = ({ before, after, difference }) => [before.value, after.value, difference.value];

test("each task weighs the same, and unpaired tasks and candidates are left out", () => {
  const effect = effectOf("uuuuuuuu s u", "ifc s");
  expect(effect.tasks).toEqual({ paired: 2, onlyBefore: 1, onlyAfter: 0 });
  expect(valuesOf(effect.rates.silentFailure)).toEqual([0.5, 0.25, -0.25]);
  expect(valuesOf(effect.rates.amongPassing)).toEqual([0.5, 0.5, 0]);
  expect(valuesOf(effect.rates.visibleFailure)).toEqual([0, 0.25, 0.25]);
  expect(valuesOf(effect.origins["inadequate-defence"])).toEqual([0, 1, 1]);
  expect(effect.notes[0]).toMatch(/0 of plain, and 1 of guarded/);
});

test("pairing finds a steady fall that the spread between tasks would hide", () => {
  const effect = effectOf("uuuu usss uuuu usss uuuu usss", "uuus ssss uuus ssss uuus ssss");
  const { before, after, difference } = effect.rates.silentFailure;
  expect(before.interval[0]).toBeLessThan(after.interval[1]);
  expect(difference.interval).toEqual([-0.25, -0.25]);
  expect(safeguardVerdict(effect)).toMatch(
    /^Silent failures are rarer in guarded than in plain. The rate fell on 6 of 6/,
  );
});

test("little evidence is not called an effect", () => {
  expect(safeguardVerdict(effectOf("u u", "s s"))).toMatch(/^Too few tasks/);
  expect(safeguardVerdict(effectOf("u s u s u s", "s u s u s u"))).toMatch(/do not show a difference/);
  expect(effectOf("u u", "s s").origins.undetermined.after).toMatchObject({ value: null, reason: "no silent failure" });
  expect(() => effectOf("u ", " u")).toThrow(/no task in common/);
});
