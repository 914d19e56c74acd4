import { type Language, SLASH_COMMENTS } from "./language.ts";

/** An asynchronous method is printed as `Store.<Load>d__3.MoveNext()`. */
const FRAME = /\bat (?=.*\) in (.+\.cs):line (\d+))[\w.`+]*?[.<](\w+)(?:>\S*|\[\w+\])?\(.*/;

export const csharp: Language = {
  name: "csharp",
  grammars: { ".cs": "c-sharp" },
  definitions: ["class", "struct", "interface", "record", "method", "constructor"].map((kind) => `${kind}_declaration`),
  comments: SLASH_COMMENTS,
  directive: /#(?:if [!(]*[A-Z]\w*\s*(?:$|[&|)])|else\s*$|endif\b|pragma\s|nullable\s)/,
  statements: { stringText: ["string_literal_content", "string_content", "raw_string_content"], hasBraces: true },
  forms: { loop: /^foreach\s*\(.*?(\w+) in /, appends: "Add Append" },
  imports: { statement: /^(global )?using (static )?[\w.]+( = [\w.]+)?;$/ },
  stackTrace: { frames: [FRAME], isInnermostLast: false },
  tests: { files: /\.(Unit|Integration)?Tests?\/.*\.cs$/, likelyFiles: /[a-z\d]Tests?\.cs$/ },
  formatters: { command: /^dotnet (format|csharpier)\b/, files: /\.cs$/ },
};
