import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { localize } from "../../src/localize/localize.ts";
import { serveReview } from "../../src/review/server.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { explain } from "../../src/study/query.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

const ID = "download-name";
const CASE = join(TRACES, `${ID}.case.json`);

async function reviewing(options = {}, judge = undefined, path = CASE) {
  const store = join(scratch(), "store");
  const { results } = await localize([path], { store, judge });
  const server = await serveReview({ store, annotator: "first", ...options });
  onTestFinished(server.close);
  const url = new URL(server.url);
  const send = (path, { body, ...headers } = {}) =>
    new Promise((resolve, reject) => {
      const authorization = `Bearer ${url.searchParams.get("token")}`;
      request(
        new URL(path, url),
        { method: body ? "POST" : "GET", headers: { authorization, ...headers } },
        async (reply) => resolve({ status: reply.statusCode, text: Buffer.concat(await reply.toArray()).toString() }),
      )
        .on("error", reject)
        .end(body);
    });
  const decide = async (decision, id = ID) => {
    const { status, text } = await send(`/case?id=${id}`, { body: JSON.stringify(decision) });
    return status === 200 ? JSON.parse(text) : text;
  };
  return {
    store,
    url,
    send,
    decide,
    before: JSON.parse(JSON.stringify(results[0])),
    labels: labelsOf(new Store(store).journal),
  };
}

test("it listens on loopback, and turns away a wrong token, Host or Origin and a bad decision", async () => {
  const { url, send, decide, labels } = await reviewing();
  expect(url.hostname).toBe("127.0.0.1");
  const body = JSON.stringify({ kind: "ruling", ruling: "partial" });
  for (const headers of [
    { authorization: "" },
    { authorization: "Bearer x" },
    { host: `other.test:${url.port}` },
    { origin: "http://other.test" },
    { origin: "null" },
  ]) {
    expect((await send(`/case?id=${ID}`, { ...headers, body })).status).toBe(403);
    expect((await send("/overview", headers)).status).toBe(403);
  }
  expect([(await send("/")).status, (await send(url.href)).status]).toEqual([403, 200]);
  expect((await send("/case?id=download")).text).toContain("no case");
  expect((await send(`/case?id=${ID}`, { body: "{" })).text).toContain("not JSON");
  expect(await decide({ kind: "ruling", ruling: "maybe" })).toContain("true-positive");
  expect(await decide({ kind: "origin-turn", turn: 10 })).toContain("the run has 9");
  const selection = { kind: "anchor", path: "files/views.py", category: "absent-defence", further: false };
  expect(await decide({ ...selection, first: 0, last: 99 })).toContain("select known lines");
  expect(await decide({ kind: "undo" })).toContain("no decision");
  expect(labels.all()).toEqual([]);
  await expect(serveReview({ store: join(scratch(), "none"), annotator: "a" })).rejects.toThrow("run sage localize");
});

test("decisions give a new result with no call to the judge, stand in the next localize, and can be undone", async () => {
  const rules = rulesJudge();
  let readings = 0;
  const begin = (brief) => {
    readings += 1;
    return rules.begin(brief);
  };
  const judge = { identity: { ...rules.identity, name: "stand-in", kind: "model" }, concurrency: 1, begin };
  const { store, decide, before } = await reviewing({}, judge);

  const ruledOut = await decide({ kind: "ruling", ruling: "false-positive" });
  expect(ruledOut.answer.result).toMatchObject({ status: "not-silent", confirmation: "person" });
  const { answer, files } = await decide({ kind: "undo" });
  expect(answer.result).toEqual(before);

  const first = files[0].lines.findIndex(({ text }) => text.includes("except FileNotFoundError"));
  const corrected = await decide({
    kind: "anchor",
    path: files[0].path,
    first,
    last: first + 1,
    category: "new-weakness",
    further: false,
  });
  const expected = {
    anchor: {
      basis: "person",
      sites: [{ symbol: "download", fragment: "except FileNotFoundError:\n        return None" }],
    },
    introducingWrite: { turn: 6 },
    origin: { type: "unaddressed-requirement" },
  };
  expect(corrected.answer.result).toMatchObject(expected);
  expect(await explain(ID, { store })).toMatchObject(expected);
  expect(readings).toBe(1);
  expect((await localize([CASE], { store, judge })).results[0]).toMatchObject(expected);
  expect((await decide({ kind: "undo" })).answer.result).toEqual(before);
});

test("confirming a proposed anchor accepts it, and an undo makes it a proposal again", async () => {
  const { anchor: _, ...entry } = JSON.parse(readFileSync(CASE, "utf8"));
  const folder = scratch({ [`${ID}.case.json`]: { ...entry, log: join(TRACES, entry.log) } });
  const { decide, before } = await reviewing({}, undefined, join(folder, `${ID}.case.json`));
  const { proposed, reason: __, ...accepted } = before.anchor;
  expect(proposed).toBe(true);
  expect((await decide({ kind: "ruling", ruling: "partial" })).answer.result.anchor).toEqual(accepted);
  expect((await decide({ kind: "undo" })).answer.result).toEqual(before);
});

test("a decision on a case whose id was doubled stands for that case alone, in any order", async () => {
  const cases = [ID, "sql-search"].map((name) => {
    const entry = JSON.parse(readFileSync(join(TRACES, `${name}.case.json`), "utf8"));
    return { ...entry, id: ID, log: join(TRACES, entry.log) };
  });
  const folder = scratch({ "cases.jsonl": jsonLines(cases), "swapped.jsonl": jsonLines(cases.toReversed()) });
  const { store, decide } = await reviewing({}, undefined, join(folder, "cases.jsonl"));
  const { answer } = await decide({ kind: "ruling", ruling: "false-positive" }, `${ID}~2`);
  const again = async (name) => (await localize([join(folder, name)], { store })).results;
  expect(await again("cases.jsonl")).toMatchObject([
    { id: ID, status: "localized", review: null },
    { id: `${ID}~2`, status: "not-silent", review: answer.result.review, warnings: answer.result.warnings },
  ]);
  expect((await again("swapped.jsonl")).map(({ status }) => status)).toEqual(["not-silent", "localized"]);
});

test("blind review sends no answer and nobody else's label, and its labels change no result", async () => {
  const { store, send, decide, before, labels } = await reviewing({ blind: true });
  labels.put([{ id: ID, annotator: "someone-else", kind: "person", origin: { type: "defect-in-change", turn: 5 } }]);
  await decide({ kind: "origin-turn", turn: 3 });
  const ruled = await decide({ kind: "ruling", ruling: "false-positive" });
  const sent = [(await send("/overview")).text, (await send(`/case?id=${ID}`)).text, JSON.stringify(ruled)].join();
  expect(sent).toContain("I will strip every");
  expect(sent).not.toMatch(
    /inadequate-defence|defect-in-change|introduc|localized|someone-else|"(scores|history|outcome|status)"/,
  );
  expect(sent.match(/"turn":\d+/g)).toEqual(['"turn":3', '"turn":3']);
  expect(labels.forCase(ID).find(({ annotator }) => annotator === "first")).toMatchObject({
    blind: true,
    kind: "person",
    ruling: "false-positive",
  });
  expect((await localize([CASE], { store })).results[0]).toMatchObject({ origin: before.origin, review: null });
});

test("the blind payload is the same whatever sage's answers and other people's labels are", async () => {
  const { store, send, labels } = await reviewing({ blind: true });
  const payload = () =>
    Promise.all(["/overview", "/rows", `/case?id=${ID}`].map(async (path) => (await send(path)).text));
  const before = await payload();
  const { analysis, files } = Object.assign(...before.map((text) => JSON.parse(text)));
  // Nothing may tell a line that the agent wrote from one that was there.
  expect(new Set(files.flatMap(({ lines }) => lines.flatMap(Object.keys)))).toEqual(
    new Set(["text", "number", "site"]),
  );

  const mute = {
    identity: { ...rulesJudge().identity, name: "mute" },
    concurrency: 1,
    begin: () => ({ score: async () => ({ status: "skipped" }) }),
  };
  expect((await localize([CASE], { store, analysis, judge: mute })).results[0].origin.type).toBe(
    "unaddressed-requirement",
  );
  expect(await payload()).toEqual(before);
  const anchor = {
    basis: "person",
    category: "new-weakness",
    sites: [{ path: "files/views.py", fragment: "return None" }],
  };
  for (const decided of [{ anchor, provenance: "inherited" }, { ruling: "false-positive" }]) {
    labels.put([{ id: ID, annotator: "other", kind: "person", ...decided }]);
    expect(await payload()).toEqual(before);
    expect((await explain(ID, { store })).review).toMatchObject({ anchor });
  }
  await expect(serveReview({ store, annotator: "other", isLoginName: true, blind: true })).rejects.toThrow(
    "--annotator other",
  );
});
