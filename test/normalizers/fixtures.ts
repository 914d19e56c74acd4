import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { logFromText } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";

export const FORMATS = "test/fixtures/formats";
const RECORDED = "test/fixtures/recorded";

const inside = (folder) => readdirSync(folder).map((name) => join(folder, name));
export const fixtures = [
  ...inside(FORMATS).flatMap(inside),
  ...inside(RECORDED)
    .map((folder) => join(folder, "log"))
    .filter(existsSync),
];

/** A fixture's files, by their paths from the folder above it. */
export function filesOf(path, name = basename(path)) {
  if (statSync(path).isFile()) return { [name]: readFileSync(path) };
  return Object.assign({}, ...readdirSync(path).map((entry) => filesOf(join(path, entry), `${name}/${entry}`)));
}

export async function all(traces) {
  const list = [];
  for await (const trace of traces) list.push(trace);
  return list;
}

/** Reading a trace back checks it against the schema. */
export async function expectRoundTrip(trace) {
  const { source, run, ...stored } = JSON.parse(JSON.stringify(trace));
  const [back] = await all(readRuns(logFromText("trace.json", JSON.stringify(trace))));
  expect(back).toEqual({ ...stored, source: "trace.json" });
}

/** A zstd frame of blocks that are stored as they are, or that repeat one byte. Node 20 has no compressor. */
export function zstd(...blocks) {
  const framed = blocks.map((block, position) => {
    const header = Buffer.alloc(3);
    const isLast = Number(position === blocks.length - 1);
    header.writeUIntLE(((block.repeats ?? block.length) << 3) | (block.repeats ? 2 : 0) | isLast, 0, 3);
    return Buffer.concat([header, Buffer.from(block.byte ?? block)]);
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...framed]);
}
