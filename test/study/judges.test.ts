import { join } from "node:path";
import { expect, test } from "vitest";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { report } from "../../src/report/export.ts";
import { reliabilityLines } from "../../src/report/reliability-listing.ts";
import { sampleCases } from "../../src/study/label-sample.ts";
import { reliability } from "../../src/study/measure-reliability.ts";
import { scratch, TRACES } from "../support/sage.ts";

/** A scripted judge that finds nothing in any turn, and counts the runs that it is given. */
function blindJudge() {
  const judge = {
    readings: 0,
    identity: { ...rulesJudge().identity, name: "scripted", kind: "model", deterministic: false },
    concurrency: 1,
    begin() {
      judge.readings += 1;
      const zero = { value: 0, quote: null };
      const scores = { threat: zero, intent: zero, adequacy: zero, verification: zero };
      return { score: async () => ({ status: "scored", stage: "planning", scores, choices: [], dismissal: null }) };
    },
  };
  return judge;
}

test("judges are run as far as the store lacks them, and compared", async () => {
  const store = join(scratch(), "store");
  const scripted = blindJudge();
  const options = { store, judges: ["rules", scripted], repeats: 2, resamples: 100 };
  const cases = ["sql-search", "ping-host", "download-name"].map((name) => join(TRACES, `${name}.case.json`));
  const agreements = await reliability(cases, options);
  expect(agreements.map(({ title, isEvidence }) => [title, isEvidence])).toEqual([
    ["2 repeats of rules", false],
    ["2 repeats of scripted", true],
    ["rules against scripted", true],
  ]);
  expect(agreements[2].disagreements.length).toBeGreaterThan(0);
  const text = reliabilityLines({ width: 200, paint: (_, plain) => plain }, agreements, { store: ".sage" }).join("\n");
  expect(text).toMatch(/2 repeats of rules\nThis judge is deterministic.* not evidence/);
  expect(text).toContain(`sage explain ${agreements[2].disagreements[0].id} --analysis ${agreements[2].analyses[1]}`);

  const { readings } = scripted;
  expect(await reliability([], options)).toEqual(agreements);
  expect(scripted.readings).toBe(readings);

  const { sheet } = await sampleCases({ store, size: 2 });
  expect(sheet).toHaveLength(2);
  for (const record of sheet)
    expect(record).toMatchObject({ provenance: "", write_turn: "", origin_type: "", origin_turn: "", blind: true });
});

test("report and reliability stop with their signal's reason, and leave the store usable", async () => {
  const options = { store: join(scratch(), "store"), resamples: 100 };
  const agreements = await reliability([join(TRACES, "sql-search.case.json")], { ...options, repeats: 2 });
  const reason = new Error("stopped by the caller");
  const calls = [
    (signal) => reliability([], { ...options, signal }),
    ...["md", "csv", "sarif"].map((format) => (signal) => report({ ...options, format, signal })),
    (signal) => report({ ...options, format: "csv", table: "funnel", signal }),
  ];
  for (const call of calls) {
    await expect(call(AbortSignal.abort(reason))).rejects.toBe(reason);
    const controller = new AbortController();
    const running = call(controller.signal);
    controller.abort(reason);
    await expect(running).rejects.toBe(reason);
  }
  expect(await reliability([], options)).toEqual(agreements);
});
