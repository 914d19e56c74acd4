import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { readTable } from "../../src/io/table.ts";
import { decodeLines, decodeText, readText } from "../../src/io/text.ts";
import { scratch } from "../support/sage.ts";

test("UTF-8 is read whole wherever its chunks are cut", async () => {
  const text = '{"a": "plain"}\n{"b": "é ─ 编 😀"}';
  const bytes = Buffer.from(text);
  for (let cut = 1; cut < bytes.length; cut++) {
    const lines = [];
    for await (const line of decodeLines(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]), "f"))
      lines.push(line.text);
    expect(lines.join("\n")).toBe(text);
    expect(text.startsWith(decodeText(bytes.subarray(0, cut)))).toBe(true);
  }
});

test("one accent, late in a long file, is read as Windows-1252", () => {
  const text = `${"plain words\n".repeat(10_000)}señor\n`;
  expect(decodeText(Buffer.from(text, "latin1"))).toBe(text);
});

test.each(["one two\n\0\0\0\0three", "a b \0c d\n\0e"])("UTF-8 with stray zeros stays UTF-8: %j", (text) => {
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test.each(["\uFEFFid,a\n1,2\n", "id,a\n1,2\n"])(
  "UTF-32, and UTF-16 with no byte order mark, are named: %j",
  async (text) => {
    const little = Buffer.from(Uint32Array.from(text, (mark) => mark.charCodeAt(0)).buffer);
    for (const bytes of [little, Buffer.from(little).swap32(), Buffer.from("id,a", "utf16le")]) {
      const path = join(scratch({ "t.csv": bytes }), "t.csv");
      for (const read of [readText, readTable])
        await expect(read(path)).rejects.toThrow(/t\.csv: .*UTF-32.*no byte order mark; save it as UTF-8/);
    }
  },
);
