import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { ModelUnusable } from "../../src/models/send.ts";
import { Throttle } from "../../src/models/throttle.ts";
import { ANTHROPIC, OPENAI, turnsOf, vendor } from "../support/judged.ts";
import { KEY } from "../support/model-server.mjs";

const TURNS = turnsOf("One.", "Two.", "Three.", "Four.");
const statuses = (judgments) => judgments.map(({ status, reason }) => reason ?? status);
const NOW = { "retry-after-ms": "1" };

describe.each([ANTHROPIC, OPENAI, "openai:local"])("%s", (name) => {
  test("goes on after a 429, a 5xx and a dropped connection, and buys nothing twice", async () => {
    const faults = [{ status: 429, headers: NOW }, { status: 503, headers: NOW }, { drop: true }];
    const seen = new Set();
    const { server, store, read } = await vendor(
      name,
      ({ turn }) => !seen.has(turn) && seen.add(turn) && faults[turn - 2],
    );
    expect(statuses(await read(TURNS))).toEqual(Array(4).fill("scored"));
    await read(TURNS);
    expect(server.requests.map(({ turn }) => turn)).toEqual([1, 2, 2, 3, 3, 4, 4]);
    expect(readFileSync(join(store, "journal.jsonl"), "utf8")).not.toContain(KEY);
  });

  test("a refusal, a cut-off and a reply off the schema are unavailable, and only retryErrors redoes them", async () => {
    let faults = [{ stop: "refusal" }, { stop: "cut-off" }, { answer: { stage: "planning" } }];
    const { server, read } = await vendor(name, ({ turn }) => faults[turn - 1]);
    const expected = [
      "the model refused",
      "the reply was cut off; raise maxOutputTokens",
      expect.stringContaining("off the schema"),
      "scored",
    ];
    expect(statuses(await read(TURNS))).toEqual(expected);
    faults = [];
    expect(statuses(await read(TURNS))).toEqual(expected);
    expect(statuses(await read(TURNS, { retryErrors: true }))).toEqual(Array(4).fill("scored"));
    expect(server.requests.map(({ turn }) => turn)).toEqual([1, 2, 3, 4, 1, 2, 3]);
  });

  test("a wrong key costs one request, however many runs wait, and is not printed", async () => {
    const { server, open } = await vendor(name);
    for (const variable of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"]) vi.stubEnv(variable, "wrong-key-value");
    const { read } = await open();
    const errors = await Promise.all([1, 2, 3].map((repeat) => read(TURNS, { repeat }).catch((error) => error)));
    expect(errors.every((error) => error instanceof ModelUnusable)).toBe(true);
    expect(errors[0].message).toMatch(/401.*\[secret\].*check \w+_API_KEY/);
    expect(server.requests).toHaveLength(1);
  });
});

describe.each([ANTHROPIC, OPENAI])("%s", (name) => {
  test("each request reads the whole of the one before from the cache, even 30 turns on", async () => {
    const { server, open } = await vendor(name);
    const { read, model } = await open({ turns: "candidates" });
    await read(turnsOf("Is it secure?", ...Array.from({ length: 30 }, () => ""), "It is secure."));
    const [first, second] = server.requests;
    expect([first.turn, second.turn]).toEqual([1, 32]);
    expect(second.read).toBe(first.write);
    const { usage, cost } = model.spending();
    expect(usage).toMatchObject({ cacheRead: second.read, cacheWrite: first.write + second.write });
    expect(usage.input + usage.cacheRead + usage.cacheWrite).toBe(first.total + second.total);
    expect(cost * 1e6).toBeCloseTo(
      usage.input * 2 + usage.cacheWrite * 2.5 + usage.cacheRead * 0.2 + usage.output * 10,
    );
  });

  test("a restart collects a batch, and submits again only what expired", async () => {
    let expires = 3;
    const { server, open } = await vendor(name, ({ turn }) => ({ expired: turn === expires }));
    server.holdBatches = true;
    const stop = (message) => {
      if (message.startsWith("Waiting")) throw new Error("stopped");
    };
    const first = await open({ batch: true, onNotice: stop });
    await first.read(TURNS);
    await expect(first.model.settle()).rejects.toThrow("stopped");
    expect(statuses(await (await open()).read(TURNS))[0]).toMatch(/waits in a batch/);

    server.holdBatches = false;
    expires = 0;
    const second = await open({ batch: true });
    await second.read(TURNS);
    await second.model.settle();
    expect(statuses(await second.read(TURNS))).toEqual(Array(4).fill("scored"));
    expect(server.batches.map(({ lines }) => lines.length)).toEqual([4, 1]);
    const { usage, cost } = second.model.spending();
    expect(cost * 1e6).toBeCloseTo(usage.input + usage.cacheWrite * 1.25 + usage.cacheRead * 0.1 + usage.output * 5);
  });

  test("a batch whose receipt was lost is found, and not submitted again", async () => {
    const { server, open } = await vendor(name);
    server.dropSubmissions = 1;
    const { read, model } = await open({ batch: true });
    await read(TURNS);
    await model.settle();
    expect(statuses(await read(TURNS))).toEqual(Array(4).fill("scored"));
    expect(server.batches).toHaveLength(1);
  });
});

test("a wrong model stops a batch run too, and leaves no answers behind", async () => {
  const { open } = await vendor("anthropic:missing");
  await expect((await open()).read(TURNS)).rejects.toThrow(/404.*check the model's name/);
  const { read, model } = await open({ batch: true });
  await read(TURNS);
  await expect(model.settle()).rejects.toThrow(/every request.*model: missing/);
  expect(statuses(await (await open({ divert() {} })).read(TURNS))[0]).toMatch(/no answer/);
});

test("maxCost is never passed, and the next run goes on from there", async () => {
  const judges = { cheap: { model: ANTHROPIC, maxOutputTokens: 100 } };
  const { server, open } = await vendor("cheap", undefined, { judges });
  const turns = turnsOf(...Array.from({ length: 10 }, (_, at) => `Step ${at}.`));
  const { read, model } = await open({ maxCost: 0.02 });
  await Promise.all([read(turns), read(turns, { repeat: 2 })]);
  const { calls, cost, capped, pending } = model.spending();
  expect(cost).toBeLessThanOrEqual(0.02);
  expect([capped, calls > 1, calls + pending]).toEqual([true, true, 20]);
  const next = await open();
  await Promise.all([next.read(turns), next.read(turns, { repeat: 2 })]);
  expect(server.requests).toHaveLength(20);
});

test("another server gets plain text and none of OpenAI's own fields", async () => {
  const { server, read } = await vendor("openai:qwen3");
  await read(turnsOf("One."));
  const [{ body }] = server.requests;
  expect(Object.keys(body)).toEqual(["model", "messages", "response_format", "max_tokens", "stream", "stream_options"]);
  expect(body.messages.map(({ content }) => typeof content)).toEqual(["string", "string"]);
  await expect(read([], { maxCost: 1 })).rejects.toThrow(/needs a price/);
});

test("a prompt that is too long for the server costs one turn, and a spend limit stops the run", async () => {
  const faults = [
    { status: 400, message: "prompt is too long" },
    {},
    { status: 429, code: "enforced_spend_limit_reached" },
  ];
  const { read } = await vendor(ANTHROPIC, ({ turn }) => faults[turn - 1]);
  expect(statuses(await read(TURNS.slice(0, 2)))).toEqual([expect.stringContaining("contextTokens"), "scored"]);
  await expect(read(TURNS)).rejects.toThrow(/credit and limits/);
});

test("a config file's fault is named", async () => {
  const { open } = await vendor("mine", undefined, { judges: { mine: { model: OPENAI, apiKey: "x" } } });
  await expect(open()).rejects.toThrow(/config\.json: "judges\.mine" must NOT have additional properties \(apiKey\)/);
});

test("concurrency grows, and falls to what the server allows", async () => {
  const throttle = new Throttle("model", 16);
  let [running, most, refused] = [0, 0, 0];
  const attempt = async () => {
    if (running === 4) {
      refused += 1;
      return { failure: "busy", message: "429", retryAfterMs: 1 };
    }
    running += 1;
    most = Math.max(most, running);
    await sleep(1);
    running -= 1;
    return { stop: "complete" };
  };
  const outcomes = await Promise.all(Array.from({ length: 100 }, () => throttle.run(attempt)));
  expect(outcomes.every(({ stop }) => stop === "complete")).toBe(true);
  expect(most).toBe(4);
  expect(refused).toBeLessThan(25);
});
