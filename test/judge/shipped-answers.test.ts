import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { importAnswer } from "../../src/models/exchange.ts";
import { Store } from "../../src/store/store.ts";
import { reliability } from "../../src/study/measure-reliability.ts";
import { scratch, TRACES } from "../support/sage.ts";

// A change to the rubric or the prompts makes new requests, which a model must answer again.
test("the shipped answers cover every request for the examples, and differ from the offline judge on one", async () => {
  const { folder, journal } = new Store(scratch());
  for (const line of readFileSync(join(TRACES, "answers.jsonl"), "utf8").trim().split("\n"))
    expect(importAnswer(journal, JSON.parse(line))).toBe("new");
  const { estimate } = await localize([TRACES], { store: folder, judge: "exchange:model-labelled", dryRun: true });
  expect(estimate.calls).toBe(0);

  const judges = ["rules", "exchange:model-labelled"];
  const [{ disagreements }] = await reliability([join(TRACES, "avatar-upload.case.json")], {
    store: folder,
    judges,
    resamples: 100,
  });
  expect(disagreements).toMatchObject([{ opinions: [{}, { origin: { type: "inadequate-defence", turn: 1 } }] }]);
});
