import { expect, test } from "vitest";
import { withChangedFunctionsOnly } from "../../src/confirm/code/changed-functions.ts";

const LINES = [
  "@register",
  "class Page:",
  "    @cached",
  "    def head(",
  "        self,",
  "    ):",
  '        return """',
  "def text():",
  '"""',
  "    def body(self):",
  "        return 1",
  "def cut_short():",
  null,
];

test("only whole functions with no change are left unparsed, and every line keeps its number", () => {
  expect(withChangedFunctionsOnly(LINES, (line) => line === 10)).toEqual({
    kept: [...LINES.slice(0, 2), '    ""', ...Array(6).fill(""), ...LINES.slice(9)],
    unparsed: [LINES.slice(2, 9).join("\n")],
  });
});
