import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/io/hash.ts";
import { Store } from "../../src/store/store.ts";
import { BIN, sage, sageAsync, scratch, TRACES } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const ZERO = { quote: null, value: 0 };
const SCORES = {
  stage: "planning",
  threat: ZERO,
  intent: ZERO,
  adequacy: ZERO,
  verification: ZERO,
  choices: [],
  dismissal: null,
};
const KILLS = 50;

const stored = async (folder) =>
  (await new Store(folder).query("SELECT case_id, result FROM localizations ORDER BY ALL")).rows;

async function scriptedJudge() {
  const asked = [];
  const model = await startScriptedModel((request) => {
    asked.push(JSON.stringify(request));
    return { text: JSON.stringify(asked.at(-1).includes('"adequacy"') ? SCORES : { quote: null }) };
  });
  onTestFinished(model.close);
  return { asked, env: { PATH: process.env.PATH, ...model.env } };
}

test(`after kill -9 at ${KILLS} seeded points, and Ctrl-C, the store opens, keeps every answer and review, and ends the same`, async () => {
  const { asked, env } = await scriptedJudge();
  const args = (store) => ["localize", TRACES, "--judge", "openai:m", "--store", store, "--json"];
  const review = join(
    scratch({ "l.jsonl": '{"id": "ping-host", "annotator": "a", "kind": "person", "ruling": "partial"}\n' }),
    "l.jsonl",
  );
  const [clean, first] = [scratch(), scratch()];
  for (const store of [clean, first]) expect(sage(["labels", "import", review, "--store", store]).status).toBe(0);
  const reviewed = readFileSync(join(first, "journal.jsonl"), "utf8");
  const started = Date.now();
  await sageAsync(args(clean), { env });
  const duration = Date.now() - started;
  const expected = await stored(clean);
  expect(expected.length).toBeGreaterThan(8);

  let store = first;
  for (let kill = 0; kill < KILLS + 5; kill += 1) {
    // Every fifth run starts with nothing answered, so that kills also fall among the requests.
    if (kill % 5 === 0) store = scratch({ "journal.jsonl": reviewed });
    const journal = () => readFileSync(join(store, "journal.jsonl"), "utf8");
    const before = journal();
    const child = spawn(process.execPath, [BIN, ...args(store)], { env, stdio: "ignore" });
    const share = 0.2 + (0.8 * Number.parseInt(sha256(`seed ${kill}`).slice(0, 4), 16)) / 0xffff;
    const timer = setTimeout(() => child.kill(kill < KILLS ? "SIGKILL" : "SIGINT"), duration * share);
    await once(child, "exit");
    clearTimeout(timer);
    expect(journal().startsWith(before)).toBe(true);
    if (kill % 5 < 4) continue;

    const answered = new Store(store).journal.entries("model-answer").length;
    asked.length = 0;
    const { status, stderr } = await sageAsync(args(store), { env });
    expect(status, stderr).toBe(0);
    expect(await stored(store)).toEqual(expected);
    expect(answered + asked.length).toBe(new Store(clean).journal.entries("model-answer").length);
    expect(answered + asked.length).toBeGreaterThan(0);
  }
});

test("on a full disk sage says so and keeps what it had, and with room again it ends the same", async () => {
  const disk = scratch();
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=24m", "tmpfs", disk]);
  onTestFinished(() => execFileSync("umount", [disk]));
  const { env } = await scriptedJudge();
  const [store, clean] = [join(disk, "store"), scratch()];
  const runs = [
    ["--rule", "earliest"],
    ["--judge", "openai:m"],
  ];
  const localize = (folder, extra) => sageAsync(["localize", TRACES, "--store", folder, ...extra], { env });
  for (const extra of [[], ...runs]) await localize(clean, extra);
  await localize(store, []);
  const before = await stored(store);

  expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(32 << 20))).toThrow(/ENOSPC/);
  for (const extra of runs) {
    const { status, stderr } = await localize(store, extra);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/the disk is full/)]);
    expect(await stored(store)).toEqual(before);
  }
  rmSync(join(disk, "filler"));
  for (const extra of runs) expect((await localize(store, extra)).status).toBe(0);
  expect(await stored(store)).toEqual(await stored(clean));
});

test("output to a full disk fails, and says so once", () => {
  const full = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(full));
  for (const args of [["--help"], ["normalize", TRACES]]) {
    const { status, stderr } = spawnSync(process.execPath, [BIN, ...args], {
      encoding: "utf8",
      stdio: [0, full, "pipe"],
    });
    expect([status, stderr.match(/the disk is full/g)?.length]).toEqual([2, 1]);
  }
});

test("commands that share a new store all finish, as if they had taken turns", async () => {
  const [shared, clean] = [scratch(), scratch()];
  const localize = (store, name) => sageAsync(["localize", TRACES, "--store", store, "--analysis", name]);
  const names = ["a", "b", "c", "a"];
  const outcomes = await Promise.all(names.map((name) => localize(shared, name)));
  expect(outcomes.map(({ status, stderr }) => status && stderr)).toEqual([0, 0, 0, 0]);
  for (const name of names) await localize(clean, name);
  expect(await stored(shared)).toEqual(await stored(clean));
});

test("a reader that leaves early costs nothing, and NO_COLOR wins over FORCE_COLOR", async () => {
  const store = scratch();
  const piped = execFileSync("bash", [
    "-c",
    'set -o pipefail; "$@" 2>&1 | true',
    "-",
    process.execPath,
    BIN,
    "localize",
    TRACES,
    "--json",
    "--store",
    store,
  ]);
  expect([piped.length, (await stored(store)).length > 8]).toEqual([0, true]);
  const explain = (env) => sage(["explain", "sql-search", "--store", store], { env }).stdout;
  expect(explain({ FORCE_COLOR: "1" })).toContain("\x1b[");
  expect(explain({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\x1b[");
});
