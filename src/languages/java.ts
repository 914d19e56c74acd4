import { type Language, SLASH_COMMENTS } from "./language.ts";

export const java: Language = {
  name: "java",
  grammars: { ".java": "java" },
  definitions: ["class", "interface", "enum", "record", "method", "constructor"].map((kind) => `${kind}_declaration`),
  comments: SLASH_COMMENTS,
  statements: {
    commentNodes: ["line_comment", "block_comment"],
    stringText: ["string_fragment", "multiline_string_fragment"],
    longQuotes: /"""/g,
    hasBraces: true,
  },
  forms: { loop: /^for\s*\([^;:]*?(\w+)\s*:\s/, appends: "add addAll append" },
  imports: { statement: /^(import\b|package [\w.]+;$)/ },
  stackTrace: { frames: [/\bat (?=\S+\((\w+\.java):(\d+)\))\S*[.$]([A-Za-z_]\w*)[$\d]*\(.*/], isInnermostLast: false },
  tests: {
    files: /(^|\/)src\/test\/.*\.java$/,
    likelyFiles: /(^|\/)(Test[A-Z]\w*|\w*[a-z\d](Tests?|IT))\.java$/,
  },
  formatters: {
    command: /^(google-java-format (.* )?(-i|-r|--replace)|(mvnw?|gradlew?) .*spotless:?[aA]pply)\b/,
    files: /\.java$/,
  },
};
