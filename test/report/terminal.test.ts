import { expect, test } from "vitest";
import { shorten, table, wrap } from "../../src/report/terminal.ts";

const screen = { width: 80, paint: (_, text) => text };

test("columns line up by the width that characters take on the screen", () => {
  const rows = [
    ["登录页", 1, "a"],
    ["e\u0301", 20, "b"],
    ["🔒", 3, "c"],
  ];
  expect(table(screen, ["case", "n", "x"], rows)).toEqual([
    "case     n  x",
    "登录页   1  a",
    "e\u0301       20  b",
    "🔒       3  c",
  ]);
});

test("text is cut by its width, and never inside a character", () => {
  expect(shorten("abcde", 5)).toBe("abcde");
  expect(shorten("abcdef", 5)).toBe("abcd…");
  expect(shorten("登录页面", 6)).toBe("登录…");
  expect(shorten("👩‍💻👩‍💻👩‍💻", 5)).toBe("👩‍💻👩‍💻…");
  expect(shorten("é".repeat(1_000_000), 4)).toBe("ééé…");
});

test("text is wrapped by its width, and a long word stays whole", () => {
  expect(wrap("登录 页面 ab", 7)).toEqual(["登录", "页面 ab"]);
  expect(wrap("see src/a/long/path.py now", 8)).toEqual(["see", "src/a/long/path.py", "now"]);
});
