import { HASH_COMMENT, type Language } from "./language.ts";

const FRAME = /(?<![\w./@-])([\w./@-]+\.rb):(\d+):in [`'](?:[^'\n]*[ #.])?(\w+[?!=]?)'/;

export const ruby: Language = {
  name: "ruby",
  grammars: { ".rb": "ruby", ".rake": "ruby" },
  definitions: ["class", "module", "method", "singleton_method"],
  comments: [/(?<![^\n])=begin\b[\s\S]*?\n=end\b/, HASH_COMMENT],
  statements: { stringText: ["string_content", "heredoc_content"], hasBraces: false },
  forms: { declaration: /^(def|class|module [A-Z]\w*)\b/, checks: "elsif unless" },
  imports: { statement: /^require(_relative)? ["']/ },
  stackTrace: { frames: [FRAME], isInnermostLast: false },
  tests: { files: /_(spec|test)\.rb$/, settings: /(^|\/)(\.rspec|(spec|test|rails)_helper\.rb)$/ },
  formatters: { command: /^(rubocop (.* )?(-[aA]|--auto-?correct)|standardrb .*--fix)\b/, files: /\.(rb|rake)$/ },
};
