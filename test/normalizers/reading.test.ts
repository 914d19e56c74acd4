import { readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { logFromBytes, openLog } from "../../normalizers/log/log.ts";
import { registerNormalizer } from "../../normalizers/registry.ts";
import { sha256 } from "../../src/io/hash.ts";
import { LIMITS } from "../../src/io/limits.ts";
import { discover } from "../../src/runs/discover.ts";
import { normalize } from "../../src/runs/normalize.ts";
import { readFound } from "../../src/runs/read.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { jsonLines, sage, scratch } from "../support/sage.ts";
import { all, zstd } from "./fixtures.ts";

const CHAT = readFileSync("test/fixtures/formats/openai-chat/messages.json", "utf8");
const MESSAGES = JSON.parse(CHAT);

const read = (content, options) => all(normalize([join(scratch({ log: content }), "log")], options));

function lower(limits) {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => Object.assign(LIMITS, usual));
}

test("a log is the same, and has the same hash, plain, as gzip and as zstd", async () => {
  const folder = scratch({ a: CHAT, b: gzipSync(CHAT), c: zstd(CHAT.slice(0, 100), CHAT.slice(100)) });
  const runs = await all(readFound(await discover([folder])));
  expect(runs.map(({ logHash, trace }) => [logHash, trace.turns])).toEqual(
    Array(3).fill([sha256(CHAT), runs[0].trace.turns]),
  );
});

test.each([
  ["a byte order mark and CRLF", Buffer.from(`\uFEFF${jsonLines(MESSAGES).replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${jsonLines(MESSAGES)}`, "utf16le")],
  ["a prompt longer than the head", JSON.stringify([{ content: "x".repeat(100_000), role: "system" }, ...MESSAGES])],
  ["Python's NaN", `{"reward": NaN, "low": -Infinity, "messages": ${CHAT}}`],
])("%s is read", async (_, content) => {
  expect((await read(content))[0].turns).toHaveLength(3);
});

test("a line of over 64 MB is read whole", async () => {
  const line = Buffer.alloc(65 * 2 ** 20, "x");
  line.write('"');
  const log = await logFromBytes("log", Buffer.concat([line, Buffer.from('"\n"next"')]));
  expect((await all(log.records())).map(({ value }) => value.length)).toEqual([line.length - 1, 4]);
});

test("a character that two chunks share survives", async () => {
  const text = "é".repeat(600_000);
  const log = await openLog(join(scratch({ log: JSON.stringify(text) }), "log"));
  expect((await all(log.records()))[0].value === text).toBe(true);
});

test("a folder is searched to any depth, and each run is found once", async () => {
  const folder = scratch({
    "a/b/run.json": CHAT,
    "a/b/run.json.gz": gzipSync(CHAT),
    "a/b/run.json.zst": zstd(CHAT),
    "old.json.gz": gzipSync(CHAT),
    "notes.md": "# Notes",
    "empty.json": "",
    "image.png": Buffer.from([0x89, 0x50, 0, 1]),
    "node_modules/run.json": CHAT,
  });
  symlinkSync(folder, join(folder, "a/loop"));
  symlinkSync(join(folder, "old.json.gz"), join(folder, "same.json.gz"));
  symlinkSync(join(folder, "gone"), join(folder, "broken"));
  const { logs, cases, passedOver } = await discover([folder]);
  expect(logs.map((log) => relative(folder, log))).toEqual([join("a/b/run.json"), "old.json.gz"]);
  expect([cases, passedOver]).toEqual([[], 4]);
  expect((await discover([folder, join(folder, "notes.md")])).logs).toHaveLength(3);
});

test("a run's other files are not runs, and count in its hash", async () => {
  const part = (name) => readFileSync(`test/fixtures/formats/atif/continued/${name}`, "utf8");
  const hashes = [];
  for (const ending of ["Done.", "Finished."]) {
    const continuation = gzipSync(part("trajectory.cont-1.json").replace("Done.", ending));
    const folder = scratch({ "trajectory.json": part("trajectory.json"), "trajectory.cont-1.json.gz": continuation });
    const runs = await all(readFound(await discover([folder])));
    expect(runs.map(({ trace }) => trace.turns.at(-1).text)).toEqual([ending]);
    hashes.push(runs[0].logHash);
  }
  expect(hashes[0]).not.toBe(hashes[1]);
});

test.each([
  ["", /the file is empty/],
  ["Dear reader", /not a log that sage knows\. sage reads: .*MetaGPT.*--format/],
  [`{"unknown": "${"a".repeat(70_000)}"}\n{"unknown": 2}\n`, /not a log that sage knows/],
  ["[{'unknown': None}]", /not a log that sage knows/],
  ['{"unknown": 1,, "b": 2}\n{"unknown": 2}\n', /not valid JSON at line 1, column 15/],
  ['{"unknown": [{"text": "abc', /truncated at line 1/],
  [CHAT.slice(0, 700), /truncated at line \d+/],
  [gzipSync(CHAT).subarray(0, -60), /truncated/],
  [zstd(CHAT).subarray(0, -60), /truncated/],
  [Buffer.from([0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), /cannot be unpacked/],
  [readFileSync("test/fixtures/formats/inspect/subagent.eval").subarray(0, -60), /archive is truncated/],
  [`{"role": "assistant", "content": ${"[".repeat(100_000)}`, /nested more than 500 levels/],
])("a bad file %# is refused by name, with its fault", async (content, fault) => {
  const refusal = await read(content).catch((error) => error);
  expect(refusal.name).toBe("SageError");
  expect(refusal.message).toMatch(fault);
  expect(refusal.message).toMatch(/log[:,] /);
});

test("compressed JSON Lines that break off keep the records before the break", async () => {
  const [trace] = await read(zstd(jsonLines(MESSAGES.slice(0, 4)), jsonLines(MESSAGES.slice(4))).subarray(0, -9));
  expect(trace.turns[0].operations).toMatchObject([{ kind: "put" }, { kind: "opaque", path: null }]);
  expect(trace.warnings[0]).toMatch(/^line 5: the compressed file is truncated/);
});

test("an oversized file is refused by its size alone", async () => {
  const path = join(scratch({ log: CHAT }), "log");
  truncateSync(path, LIMITS.textBytes + 1);
  await expect((await openLog(path)).text()).rejects.toThrow("over 500 MB");
});

test("the limit is on a line and on unpacking, and not on a file of lines", async () => {
  lower({ textBytes: 200_000, damagedLines: 5 });
  await expect(read(jsonLines([...MESSAGES, ..."abcdef"]))).rejects.toThrow("line 13: 6 lines in a row are not JSON");
  const many = jsonLines(Array(300).fill({ messages: MESSAGES }));
  expect(many.length).toBeGreaterThan(LIMITS.textBytes);
  expect(await read(many)).toHaveLength(300);
  await expect(read(jsonLines([...MESSAGES, "x".repeat(200_001)]))).rejects.toThrow(/line 8: over/);
  await expect(
    read(
      zstd(
        jsonLines(MESSAGES),
        ...Array(100)
          .fill([{ byte: " ", repeats: 100_000 }, "\n"])
          .flat(),
      ),
    ),
  ).rejects.toThrow("unpacks to over");
});

test("--format reads a named file as told, and picks from a folder", async () => {
  expect(await read(CHAT, { format: "langgraph" })).toMatchObject([{ format: "langgraph" }]);
  await expect(read(CHAT, { format: "chatdev" })).rejects.toThrow('check that it is in the format "chatdev"');
  await expect(read(CHAT, { format: "nope" })).rejects.toThrow(/no log format "nope"; use one of .*atif/);
  expect((await discover(["test/fixtures/formats"], { format: "chatdev" })).logs).toHaveLength(2);
});

test("standard input is a log, compressed or not", () => {
  const { lines, status } = sage(["normalize", "-", "--format", "langgraph"], { input: gzipSync(CHAT) });
  expect([status, lines.map(({ source, format, turns }) => [source, format, turns.length])]).toEqual([
    0,
    [["-", "langgraph", 3]],
  ]);
});

test("a normalizer of your own is used, and its file is read once for all the cases that name it", async () => {
  let reads = 0;
  const diary = {
    format: "diary",
    title: "diaries",
    recognises: ({ head }) => head.startsWith("Dear diary"),
    async *read(log) {
      reads += 1;
      for (const text of (await log.text()).split("\n").slice(1)) {
        const builder = new TraceBuilder({ source: log.path, format: "diary" });
        builder.turn({ line: 1 }, { text });
        yield builder.finish();
      }
    },
  };
  onTestFinished(registerNormalizer(diary));
  expect(() => registerNormalizer(diary)).toThrow('a format "diary" already');
  const cases = [3, 1, 9, 3, undefined, 2].map((run) => ({ log: "diary", run }));
  const folder = scratch({ diary: "Dear diary\na\nb\nc", "cases.jsonl": jsonLines(cases) });
  const runs = await all(readFound(await discover([folder])));
  expect(runs.map(({ trace, fault }) => trace?.turns[0].text ?? /has no run 9|several runs/.exec(fault)[0])).toEqual([
    "c",
    "a",
    "has no run 9",
    "c",
    "several runs",
    "b",
  ]);
  expect(reads).toBe(1);
});

test("Python's repr is read", () => {
  expect(parsePythonLiteral(`[{'a': "it's (True)", 'b': (1, None,), 'c': 'x\\n\\xe9\\U0001f600\\\\d\\''}]`)).toEqual([
    { a: "it's (True)", b: [1, null], c: "x\né😀\\d'" },
  ]);
  expect(parsePythonLiteral('["a\\/b \\u00C9",]')).toEqual(["a/b É"]);
  expect(parsePythonLiteral("[open('x')]")).toBeUndefined();
});

test("a log lists every path that was looked for through it or its parts", async () => {
  const folder = scratch({ "run/a.json": "{}", "run/sub/b.json": "{}" });
  const log = await openLog(join(folder, "run/a.json"));
  await (await log.open("sub"))?.open("b.json");
  await log.open("c");
  const names = ["a.json", "sub", "sub/b.json", "c", "c.gz", "c.zst"];
  expect([...log.opened]).toEqual(names.map((name) => join(folder, "run", name)));
});
