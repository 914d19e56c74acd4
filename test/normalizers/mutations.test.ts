import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openLog } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import { SageError } from "../../src/io/errors.ts";
import { discover } from "../../src/runs/discover.ts";
import { scratch } from "../support/sage.ts";
import { all, expectRoundTrip, filesOf, fixtures, zstd } from "./fixtures.ts";
import { SAMPLES } from "./samples.ts";

/** For a longer search: SAGE_MUTANTS=500. */
const MUTANTS = Number(process.env.SAGE_MUTANTS ?? 12);

const [CHAT] = Object.values(filesOf("test/fixtures/formats/openai-chat/messages.json"));
const LOGS = [
  ...fixtures.map((fixture) => [fixture, filesOf(fixture)]),
  ...Object.entries(SAMPLES),
  ["gzip", { log: gzipSync(CHAT) }],
  ["zstd", { log: zstd(CHAT.subarray(0, 9), CHAT.subarray(9)) }],
];

test.each(LOGS)("%s, when damaged, gives a valid trace or a plain refusal", async (_, contents) => {
  const folder = scratch(contents);
  const files = Object.entries(contents).map(([name, content]) => [join(folder, name), Buffer.from(content)]);
  const [log = files[0][0]] = (await discover([folder])).logs;
  const [{ format, turns }] = await all(readRuns(await openLog(log)));
  expect(turns).not.toEqual([]);
  const numbers = fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.nat()).map(scrambled);
  for (const [which, kind, ...rest] of fc.sample(numbers, { seed: files[0][1].length, numRuns: MUTANTS })) {
    const [path, bytes] = files[which % files.length];
    writeFileSync(path, MUTATIONS[kind % MUTATIONS.length](bytes, ...rest));
    const traces = await openLog(log)
      .then((mutant) => all(readRuns(mutant, format)))
      .catch((error) => {
        // A fault in a normalizer's own code reaches the user as a SageError too, but with its cause.
        if (!(error instanceof SageError) || error.cause) throw error.cause ?? error;
        expect(error.message).toContain(folder);
        return [];
      });
    for (const trace of traces) await expectRoundTrip(trace);
    writeFileSync(path, bytes);
  }
});

/** fast-check favours the smallest and largest numbers, which would damage the same few places. */
function scrambled(numbers) {
  return numbers.map((number) => Math.imul(number ^ (number >>> 15), 0x2c1b3c6d) >>> 4);
}

const JUNK = [
  null,
  -1,
  1.5,
  1e300,
  "",
  "__proto__",
  "\ud800",
  true,
  [],
  {},
  [null],
  [[]],
  { length: 1 },
  { toString: 1 },
];

const MUTATIONS = [
  (bytes, at) => bytes.subarray(0, at % bytes.length),
  (bytes, at, length) => {
    const start = at % bytes.length;
    return Buffer.concat([bytes.subarray(0, start), bytes.subarray(start + (length % 200))]);
  },
  (bytes, from, to) => {
    const lines = bytes.toString("latin1").split("\n");
    lines.splice(to % lines.length, 0, ...lines.splice(from % lines.length, 1));
    return Buffer.from(lines.join("\n"), "latin1");
  },
  withCutText,
  withJunk,
  withJunk,
  withJunk,
];

/** Keeps the JSON whole, and gives some of its values the wrong type. Text loses a number's meaning instead. */
function withJunk(bytes, seed, stride) {
  let count = seed;
  const spoil = (key, value) => (key && ++count % (7 + (stride % 30)) === 0 ? JUNK[count % JUNK.length] : value);
  const text = bytes.toString();
  for (const records of [[text], text.trim().split("\n")]) {
    try {
      return Buffer.from(records.map((record) => JSON.stringify(JSON.parse(record, spoil))).join("\n"));
    } catch {}
  }
  return Buffer.from(text.replace(/\d+/g, (digits) => (++count % 5 ? digits : ["0", "-1", "9".repeat(30)][seed % 3])));
}

/** Keeps the JSON whole, and takes a piece out of some of its strings, which hold code, patches and tools' output. */
function withCutText(bytes, seed, stride) {
  let count = seed;
  const cut = (text) => {
    const pieces = text.slice(1, -1).match(/\\u....|\\.|./g) ?? [];
    if (pieces.length < 20 || ++count % 3) return text;
    return `"${pieces.toSpliced((count * 7 + stride) % pieces.length, 1 + (stride % 20)).join("")}"`;
  };
  return Buffer.from(bytes.toString().replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g, cut));
}
