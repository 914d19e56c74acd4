import { type Language, PATH_AND_LINE, SLASH_COMMENTS } from "./language.ts";

/** Matches `#1 0x4f in ns::read(int) /src/io.c:12:3`, as sanitizers print it, and gdb's `#1 read (n=3) at io.c:12`. */
const NUMBERED_FRAME =
  /#\d+ +(?:0x[\da-f]+ in )?(?=.* ([\w./@+-]+\.\w+):(\d+))(?:.*?[ :*&])??(~?[A-Za-z_]\w*)(?:<.*?>|\[.*?\])?(?: ?\((?!anonymous)| \S+:\d).*/;
const VALGRIND_FRAME = /(?:at|by) 0x[\dA-F]+: (?=.*\(([\w./+-]+):(\d+)\))(?:\w+::)*(\w+).*/;

/** The grammar of C++ reads C too, and `.h` may be either. */
export const c: Language = {
  name: "c",
  grammars: { ".c": "cpp", ".h": "cpp" },
  definitions: ["function_definition", "class_specifier", "struct_specifier"],
  hasMacros: true,
  comments: SLASH_COMMENTS,
  directive:
    /#(?:\s*(?:include\s*[<"]|(?:ifn?def|undef) \w+\s*(?:$|\/)|endif\b|define\s+(?:[A-Z_\d]{2,}\b|\w+\()|(?:el)?if\s+[!(]*(?:defined\b|[A-Z\d]*_[A-Z_\d]+\b))|define\s|pragma\s|error\s|else\s*(?:$|\/)|(?:el)?if\b(?!.*:\s*$))/,
  keywords: "const else for goto if return sizeof struct unsigned while",
  statements: { stringText: ["string_content", "raw_string_content"], hasBraces: true },
  forms: { loop: /^for\s*\([^;:]*?(\w+)\s*:\s/, appends: "push_back emplace_back" },
  imports: { statement: /^#\s*include\b/ },
  stackTrace: { frames: [NUMBERED_FRAME, VALGRIND_FRAME, PATH_AND_LINE], isInnermostLast: false },
  tests: { files: /(^|\/)(test_[^/]*|[^/]*[_-](unit)?tests?)\.(c|cc|cpp|cxx)$/ },
  formatters: { command: /^clang-format (.* )?-i( |$)/ },
};

export const cpp: Language = {
  ...c,
  name: "cpp",
  grammars: Object.fromEntries([".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"].map((ending) => [ending, "cpp"])),
};
