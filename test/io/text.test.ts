import { join } from "node:path";
import { expect, test } from "vitest";
import { readTable } from "../../src/io/table.ts";
import { decodeText, readText } from "../../src/io/text.ts";
import { scratch } from "../support/sage.ts";

test.each(["id,a", "╭─── Agent Started ───╮\n", "─── a b c d", "编号,a b\n一,c d\n"])(
  "UTF-16 with no mark is told by its bytes: %j",
  (text) => {
    expect(decodeText(Buffer.from(text, "utf16le"))).toBe(text);
    expect(decodeText(Buffer.from(text, "utf16le").swap16())).toBe(text);
  },
);

test.each(["one two\n\0\0\0\0three", "a b \0c d\n\0e"])("UTF-8 with stray zeros stays UTF-8: %j", (text) => {
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test.each(["\uFEFFid,a\n1,2\n", "id,a\n1,2\n"])("UTF-32 is named: %j", async (text) => {
  const little = Buffer.from(Uint32Array.from(text, (mark) => mark.charCodeAt(0)).buffer);
  for (const bytes of [little, Buffer.from(little).swap32()]) {
    const path = join(scratch({ "t.csv": bytes }), "t.csv");
    for (const read of [readText, readTable])
      await expect(read(path)).rejects.toThrow(`${path}: the file is in UTF-32; save it as UTF-8`);
  }
});
