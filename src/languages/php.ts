import { HASH_COMMENT, type Language, PATH_AND_LINE, SLASH_COMMENTS } from "./language.ts";

/** The function that PHP prints beside a place is the one called from there, so it is not captured. */
const FRAME = /(?<![\w./@-])([\w./@-]+\.php)(?:\(| on line )(\d+)/;

export const php: Language = {
  name: "php",
  grammars: { ".php": "php", ".phtml": "php" },
  definitions: ["function_definition", ...["class", "trait", "enum", "method"].map((kind) => `${kind}_declaration`)],
  comments: [...SLASH_COMMENTS, HASH_COMMENT],
  directive: /#\[[A-Z\\][\w\\]*[\](]/,
  statements: { stringText: ["string_content", "nowdoc_string"], hasBraces: true },
  forms: {
    declaration: /^((public|protected|private|static|final) )*function\b/,
    checks: "elseif",
    loop: /^foreach\s*\((?=.* as ([^)]+)\))/,
  },
  imports: { statement: /^(use|namespace) [\w\\]+( as \w+)?;$/ },
  stackTrace: { frames: [FRAME, PATH_AND_LINE], isInnermostLast: false },
  tests: { files: /\wTest\.php$|\.phpt$/, settings: /(^|\/)phpunit\.xml(\.dist)?$/ },
  formatters: { command: /^(php-cs-fixer fix|phpcbf)\b/, files: /\.php$/ },
};
