import { describe, expect, test } from "vitest";
import { columnOf, decodeTable, parseTable } from "../../src/io/table.ts";

const cellsOf = (text, options?) => {
  const { header, rows } = parseTable(text, "t.csv", options);
  return [header, ...rows].map(({ cells }) => cells);
};
const TABLE = [
  ["item", "a", "b"],
  ["one", "1", "2"],
  ["two", "3", ""],
];

describe("reading a table", () => {
  test.each(
    Object.entries({
      plain: "item,a,b\none,1,2\ntwo,3,\n",
      semicolons: "item;a;b\r\none;1;2\r\ntwo;3;\r\n",
      tabs: "item\ta\tb\rone\t1\t2\rtwo\t3\r",
      "a declared delimiter": "sep=;\nitem;a;b\none;1;2\ntwo;3",
      "a title": "Ratings, second round\n\nitem,a,b\none,1,2\ntwo,3,\n",
      "a padded title and blank rows": "Ratings,,\n,,\nitem,a,b\none,1,2\n,,\n\ntwo,3,\n",
      "blank columns": ",item,a,b,\n,one,1,2,\n,two,3,,\n",
      Markdown: "| item | a | b |\n|---|:-:|--:|\n| one | 1 | 2 |\n| two | 3 | |\n",
      spaces: 'item, a , b\none, "1", 2\ntwo, 3,\n',
      "spaces after quotation marks": '"item" , "a" , "b"\n"one" , "1" , "2" \n"two" , "3" ,\n',
      "a repeated header": "item,a,b\none,1,2\nitem,a,b\ntwo,3,\n",
    }),
  )("%s", (_, text) => expect(cellsOf(text)).toEqual(TABLE));

  test("a title may hold a column's name", () => {
    expect(cellsOf("Item,first round\nitem,a,b\none,1,2\ntwo,3,\n", { expect: ["item", "a"] })).toEqual(TABLE);
  });

  test("a title, a footnote and a short row do not hide the delimiter", () => {
    expect(parseTable("Title\nid;a\n1;2\n3\nExported today\n", "t.csv", { expect: ["id"] }).delimiter).toBe(";");
  });

  test("decimal commas do not split cells", () => {
    expect(cellsOf("item;a;b\none;1,5;2,5\ntwo;3,5;4,5\n")[1]).toEqual(["one", "1,5", "2,5"]);
  });

  test("a cell may open with a quotation", () => {
    expect(cellsOf('id,note\na,"safe" it said\n')[1]).toEqual(["a", '"safe" it said']);
  });

  test("rows know their line, after cells of several lines", () => {
    const { rows } = parseTable('Title\nid,note\na,"x\r\ny"\n\nb,z\n', "t.csv", { expect: ["id"] });
    expect(rows.map(({ line }) => line)).toEqual([3, 6]);
  });

  test("UTF-16, a byte order mark and Windows-1252 give the same text", () => {
    const saved = [Buffer.from("\uFEFFé,b", "utf16le"), Buffer.from("\uFEFFé,b"), Buffer.from("é,b", "latin1")];
    expect(saved.map((bytes) => decodeTable(bytes, "t.csv"))).toEqual(["é,b", "é,b", "é,b"]);
    expect(decodeTable(Buffer.from([0x80, 0x92, 0x96]), "t.csv")).toBe("€’–");
  });

  test("a column is found however its name is spelled", () => {
    expect(columnOf(parseTable("ID,Origin Type\n1,2", "t.csv"), "origin_type")).toBe(1);
  });

  test("faults name the line", () => {
    expect(() => cellsOf("id,a\n1,2\n2,3\n3,4,5\n")).toThrow(/t.csv, line 4: 3 cells/);
    expect(() => cellsOf("\n")).toThrow(/empty/);
  });
});
