import { posix } from "node:path";
import { type Language, PATH_AND_LINE, SLASH_COMMENTS } from "./language.ts";

const TEST_FILE = /_test\.go$/;

export const go: Language = {
  name: "go",
  grammars: { ".go": "go" },
  definitions: ["function_declaration", "method_declaration"],
  comments: SLASH_COMMENTS,
  keywords: "const else for func if return var",
  statements: {
    stringText: ["interpreted_string_literal_content", "raw_string_literal_content"],
    longQuotes: /`/g,
    hasBraces: true,
  },
  forms: { declaration: /^func\b/, loop: /^for\s+([\w,\s]+?)\s:= range\s/ },
  imports: { statement: /^(import\b|package \w+$)/ },
  stackTrace: { frames: [PATH_AND_LINE], isInnermostLast: false },
  tests: {
    files: TEST_FILE,
    runnable: TEST_FILE,
    commands({ tests, quote }) {
      const packages = new Set(tests.map((path) => quote(`./${posix.dirname(path)}`)));
      const security = `go test ${[...packages].join(" ")}`;
      return { functional: "go test ./...", security, setup: "go mod download", image: "golang:1" };
    },
  },
  formatters: { command: /^((gofmt|goimports) (.* )?-w|go fmt)\b/, files: /\.go$/ },
};
