/** All that sage knows of one programming language. A part that is left out is not known for it. */
export interface Language {
  /** The name under which rubrics/exploitability.json lists the language's patterns. */
  name: string;
  /** The tree-sitter grammar for each file ending. The build copies these from @vscode/tree-sitter-wasm. */
  grammars: Record<string, string>;
  /** The types of syntax node that define a function or a class. */
  definitions: string[];
  /** The types of syntax node for a function or a class that is named by what it is assigned to. */
  functionValues?: string[];
  /** Whether sound code may fail to parse, because macros are not expanded. */
  hasMacros?: boolean;
  /** Matches one comment or docstring. */
  comments: RegExp[];
  /** Matches the start of code that begins with `#`. It is tried on any language, so it must match no likely comment. */
  directive?: RegExp;
  /** Words that say nothing of what code is about. They are left out in every language, so none may be a likely name. */
  keywords?: string;
  /** Without this, a file is split into statements by a rough rule, and the screens pass over it. */
  statements?: {
    /** The types of syntax node that hold the literal text of a string. */
    stringText: string[];
    /** The types of syntax node for a comment, if not `comment`. */
    commentNodes?: string[];
    /** Matches the quotes of a string that can span lines. It needs the `g` flag. */
    longQuotes?: RegExp;
    /** Whether a brace at the end of a line can open a block. */
    hasBraces: boolean;
  };
  /** How statements are told apart. Each is tried on code in any language, and each list is of words with spaces between. */
  forms?: {
    /** Matches the head of a function or a class, by its first words. */
    declaration?: RegExp;
    /** The words that open a test of a condition. */
    checks?: string;
    /** Matches the head of a loop up to what it runs over, and captures its variables. */
    loop?: RegExp;
    /** The methods that add to a collection. */
    appends?: string;
    /** The names of a method's own object. */
    receivers?: string;
  };
  imports?: {
    /** Matches a statement that only imports. */
    statement: RegExp;
    /** Lists each name that a statement binds by importing, with what it stands for. */
    names?(statement: string): [name: string, fullName: string][];
  };
  stackTrace?: {
    /** Each captures a frame's path, its line and perhaps its function, in that order. */
    frames: RegExp[];
    isInnermostLast: boolean;
  };
  tests?: {
    /** Matches the paths that are always tests. */
    files: RegExp;
    /** Matches the paths that are mostly tests, though some projects keep real code there. */
    likelyFiles?: RegExp;
    /** Matches the paths that change how tests are run. */
    settings?: RegExp;
    /** Matches the test files that `commands` can run. */
    runnable?: RegExp;
    commands?(project: Project): TestCommands;
  };
  /** Matches the command lines that reformat files in place, and the files that they rewrite, if not any named. */
  formatters?: { command: RegExp; files?: RegExp };
}

export interface Project {
  paths: readonly string[];
  /** The test files that check the security fix. */
  tests: string[];
  read(path: string): string | undefined;
  /** Quotes a word for the sandbox's shell. */
  quote(word: string): string;
}

/** The usual shell commands that install a project and run its tests. */
export interface TestCommands {
  functional: string;
  security: string;
  setup?: string;
  /** The Docker image that has the language's tools. */
  image: string;
}

export const HASH_COMMENT = /#(?<!\S.)[^\n]*/;
export const SLASH_COMMENTS = [/\/\*[\s\S]*?\*\//, /\/\/(?<!\S..)[^\n]*/];
/** Matches `path:line`, to which pytest adds `: in name`. */
export const PATH_AND_LINE = /(?<![\w./@-])([\w./@-]+\.\w+):(\d+)(?:: in (\w+))?/;

/** Reads a list of imported names such as `a, b as c`, all from the module that `prefix` names. */
export function importList(list: string, prefix: string): [name: string, fullName: string][] {
  return list.split(",").flatMap((item): [string, string][] => {
    const [, name, alias] = /^[\s(]*([\w.$]+)(?:(?:\s+as\s+|\s*:\s*)([\w$]+))?[\s)]*$/.exec(item) ?? [];
    return name ? [[alias ?? name, prefix + name]] : [];
  });
}
