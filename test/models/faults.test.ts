import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { replyOf } from "../../src/models/answers.ts";
import { costOf } from "../../src/models/cost.ts";
import { NO_USAGE } from "../../src/models/model.ts";
import { listedPrice } from "../../src/models/prices.ts";
import { Throttle } from "../../src/models/throttle.ts";
import { spendingLines } from "../../src/report/spending.ts";
import { ANTHROPIC, OPENAI, turnsOf, vendor } from "../support/judged.ts";
import { NOTHING } from "../support/model-server.mjs";

const TURNS = turnsOf("One.", "Two.", "Three.", "Four.", "Five.");
const SCORED = Array(5).fill("scored");
const statuses = (judgments) => judgments.map(({ status, reason }) => reason ?? status);

describe.each([ANTHROPIC, OPENAI])("%s", (name) => {
  test.each([
    [{ status: 400, message: "You have reached your specified API usage limits." }, 2],
    [{ status: 429, code: "contract_spend_limit_reached" }, 1],
    [{ status: 429, code: "project_spend_limit_exceeded" }, 1],
  ])("a spend limit stops the command, and is no request's answer: %j", async (fault, sent) => {
    let isSpent = true;
    const { server, read } = await vendor(name, ({ turn }) => isSpent && turn !== 1 && fault);
    await expect(read(TURNS)).rejects.toThrow(/credit and limits/);
    expect(server.requests).toHaveLength(1 + sent);
    isSpent = false;
    expect(statuses(await read(TURNS))).toEqual(SCORED);
  });

  test("a short limit that mentions billing is retried, and a 403 costs only its own turn", async () => {
    const faults = [
      { status: 403 },
      { status: 429, message: "See /account/billing.", headers: { "retry-after-ms": "1" } },
    ];
    const { read } = await vendor(name, ({ turn }) => turn && faults.shift());
    expect(statuses(await read(TURNS))).toEqual([expect.stringContaining("403"), ...SCORED.slice(1)]);
  });
});

test("a rejection that an earlier version stored is asked again, and one with a code is not", async () => {
  const { server, store, open, read } = await vendor(
    OPENAI,
    ({ turn }) => turn === 2 && { status: 400, code: "context_length_exceeded" },
  );
  await read(TURNS);
  const journal = join(store, "journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace('"stop":"complete"', '"stop":"rejected"'));
  const { model, read: again } = await open();
  const keys = readFileSync(journal, "utf8").match(/(?<="key":")\w{64}/g);
  expect([keys.slice(0, 1), keys.slice(1)].map((some) => model.reuse(model.answersTo(some)))).toEqual([false, true]);
  await again(TURNS);
  expect(server.requests.map(({ turn }) => turn)).toEqual([1, 2, 3, 4, 5, 1]);
});

test("batches shrink until they fit the account's queue", async () => {
  const { server, open } = await vendor(OPENAI);
  server.queueLimit = 2;
  const { read, model } = await open({ batch: true });
  do await read(TURNS);
  while (await model.settle());
  expect(statuses(await read(TURNS))).toEqual(SCORED);
  expect(server.batches.map(({ lines }) => lines.length)).toEqual([5, 2, 2, 1]);
});

test("refusals keep their category, are counted, and end a run when they repeat", async () => {
  const { server, open } = await vendor(ANTHROPIC, () => ({
    stop: "refusal",
    details: { category: "cyber", explanation: "No." },
  }));
  const { read, model } = await open();
  const reasons = statuses(await read(TURNS));
  expect([reasons[0], reasons[4]]).toEqual(["the model refused (cyber): No.", expect.stringContaining("not sent")]);
  expect(server.requests).toHaveLength(3);
  expect(spendingLines(model.spending())).toContain("The model refused 3 requests (3 cyber).");
});

test("one valid answer is read, whatever surrounds it", () => {
  const schema = {
    type: "object",
    properties: { a: { type: "string" } },
    required: ["a"],
    additionalProperties: false,
  };
  const read = (text, stop = "complete") => replyOf({ stop, text }, { schema });
  const [json, draft] = ['{"a": "</think> }"}', '{"a": "draft"}'];
  const good = [
    `\`\`\`JSON\r\n${json}\r\n\`\`\``,
    `So {x} {"b": 1}:\n${json}\nDone.`,
    `<think>${draft}</think>${json}`,
    `${draft}</think>${json}`,
  ];
  for (const text of good) expect(read(text).value).toEqual(JSON.parse(json));
  expect(read(`${json}\n`, "cut-off").status).toBe("answered");
  expect(read(`${draft} or ${json}`).reason).toContain("several");
  for (const text of [`<think>${draft}`, `${draft} But wait`])
    expect(read(text, "cut-off").reason).toContain("cut off");
});

test("both vendors have prices, which rise with a long prompt and carry the table's date", () => {
  const { price, priceSource } = listedPrice("anthropic", "claude-haiku-5-5");
  const cost = (input) => costOf({ ...NO_USAGE, input }, price);
  expect(cost(200_000) / cost(100_000)).toBeCloseTo(10);
  expect(listedPrice("openai", "gpt-5.5").price.output).toBeGreaterThan(0);
  const { table } = JSON.parse(readFileSync("rubrics/prices.json", "utf8"));
  expect(JSON.parse(readFileSync("package.json", "utf8")).dependencies[table.package]).toBe(table.version);
  expect(priceSource).toContain(table.asOf);
});

test("a slow server shows that sage is waiting", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const told = [];
  const slow = () => new Promise((done) => setTimeout(done, 40_000, { stop: "complete" }));
  const running = new Throttle("slow", 1, (message) => told.push(message)).run(slow);
  await vi.advanceTimersByTimeAsync(200_000);
  await running;
  expect(told).toEqual([15, 30].map((seconds) => `Waiting for slow: no answer for ${seconds} seconds.`));
});

describe("a program as judge", () => {
  const script = `const fs = require("fs"), { user, schema, system } = JSON.parse(fs.readFileSync(0, "utf8"));
fs.appendFileSync(__dirname + "/calls", JSON.stringify([fs.readdirSync("."), typeof schema, typeof system]));
console.log(user.includes("Two.") ? '{"tool": "grep"}' : 'Here: ${JSON.stringify(NOTHING)}');`;
  const mine = { model: "program:mine", command: [process.execPath, "./judge.cjs"] };

  test("runs once for each request, in an empty folder, and may use no tool", async () => {
    const { store, read } = await vendor("mine", undefined, { judges: { mine } });
    writeFileSync(join(store, "judge.cjs"), script);
    for (const _ of [1, 2])
      expect(statuses(await read(TURNS.slice(0, 2), { baseUrl: undefined }))).toEqual([
        "scored",
        expect.stringContaining("used a tool (grep)"),
      ]);
    expect(readFileSync(join(store, "calls"), "utf8")).toBe('[[],"object","string"]'.repeat(2));
  });

  test.each([
    [OPENAI, mine, /name without a colon/],
    ["mine", { ...mine, command: ["./absent"] }, /absent cannot be run/],
  ])("%s is turned down with the cause", async (name, judge, cause) => {
    const { read } = await vendor(name, undefined, { judges: { [name]: judge } });
    await expect(read(TURNS, { baseUrl: undefined })).rejects.toThrow(cause);
  });
});
