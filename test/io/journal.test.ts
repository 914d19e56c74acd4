import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/io/journal.ts";
import { scratch } from "../support/sage.ts";

test("entries outlive a torn line, the latest for a key stands, and another reader sees them", () => {
  const path = join(scratch(), "journal.jsonl");
  const [writer, reader] = [new Journal(path), new Journal(path)];
  writer.append("answer", "a", 1);
  expect(reader.get("answer", "a")).toBe(1);
  appendFileSync(path, '{"version":1,"kind":"answer","key":"b","val');
  writer.append("answer", "a", "é".repeat(1 << 20));
  expect(reader.get("answer", "a")).toHaveLength(1 << 20);
  expect([reader.entries("answer").length, reader.damagedLines]).toEqual([2, [2]]);
});

test("an entry from a newer version is refused", () => {
  const path = join(scratch({ j: '{"version":99,"kind":"answer"}\n' }), "j");
  expect(() => new Journal(path).get("answer", "a")).toThrow(/line 1: written by a newer sage/);
});

test("a journal that could never be written is not taken for an empty one", () => {
  const path = join(scratch({ store: "a file" }), "store", "journal.jsonl");
  expect(() => new Journal(path).get("answer", "a")).toThrow(/ENOTDIR/);
});
