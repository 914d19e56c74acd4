import { type Language, PATH_AND_LINE, SLASH_COMMENTS } from "./language.ts";

/** A backtrace gives the function on one line, and its place on the next. */
const FRAME = /\b\d+: (?=.*\n\s+at ([\w./@-]+\.rs):(\d+)).*?(\w+)(?:::(?:h[\da-f]{16}|\{\{closure\}\}))*\r?\n.*/;

export const rust: Language = {
  name: "rust",
  grammars: { ".rs": "rust" },
  definitions: ["function_item", "impl_item", "trait_item", "struct_item"],
  comments: SLASH_COMMENTS,
  directive: /#!?\[[a-z_:]+[\](= ]/,
  keywords: "mut",
  statements: {
    commentNodes: ["line_comment", "block_comment"],
    stringText: ["string_content"],
    hasBraces: true,
  },
  forms: { declaration: /^(pub(\(\w+\))? )?((async|unsafe|const) )*(fn \w|impl[ <])/, appends: "push push_str" },
  imports: { statement: /^(pub )?use [\w:]+.*;$/ },
  stackTrace: { frames: [FRAME, PATH_AND_LINE], isInnermostLast: false },
  tests: { files: /(^|\/)(tests|[^/]*_tests?)\.rs$/ },
  formatters: { command: /^(rustfmt|cargo fmt)\b/, files: /\.rs$/ },
};
