import { HASH_COMMENT, importList, type Language, PATH_AND_LINE } from "./language.ts";

export const ACTIVATE = '. "$HOME/venv/bin/activate"';
const REQUIREMENTS = /^(requirements[-_/](dev|tests?)|(dev|test)[-_]requirements|(tests\/)?requirements)\.txt$/;

export const python: Language = {
  name: "python",
  grammars: { ".py": "python", ".pyi": "python" },
  definitions: ["class_definition", "function_definition"],
  comments: [/"""[\s\S]*?"""|'''[\s\S]*?'''/, HASH_COMMENT],
  keywords: "and as async await def elif else except for if in is not or return self try while with",
  statements: { stringText: ["string_content"], longQuotes: /"""|'''/g, hasBraces: false },
  forms: {
    declaration: /^(@|(async\s+)?(def|class)\b)/,
    checks: "if elif assert while",
    loop: /^(?:async\s+)?for\s*([\w,\s()[\]]+?)\sin\s/,
    appends: "append extend add update insert",
    receivers: "self cls",
  },
  imports: {
    statement: /^(import\b|from \S+ import\b)/,
    names(statement) {
      const [, module = "", list] = /^(?:from\s+(\S+)\s+)?import\s+([^"']+)$/.exec(statement) ?? [];
      return list ? importList(list, /^\w/.test(module) ? `${module}.` : "") : [];
    },
  },
  stackTrace: { frames: [/File "([^"]+)", line (\d+)(?:, in (\w+))?/, PATH_AND_LINE], isInnermostLast: true },
  tests: {
    files: /(^|\/)(test_[^/]*|conftest|tests|[^/]*_test)\.py$/,
    likelyFiles: /(^|\/)test(-[^/]*)?\.py$/,
    settings:
      /(^|\/)(\.?pytest\.(ini|toml)|tox\.ini|(site|user)customize\.py|[^/]*\.(egg|dist)-info\/entry_points\.txt)$|^(_?pytest|pluggy|unittest)(\.py$|\/)/,
    runnable: /(^|\/)(test[^/]*|[^/]*_test)\.py$/,
    commands({ paths, tests, quote }) {
      const isPackage = paths.includes("setup.py") || paths.includes("pyproject.toml");
      const setup = [
        `python3 -m venv "$HOME/venv" && ${ACTIVATE}`,
        // The base has no Git history, which would show the fix, and some builds take their version from there.
        "export PIP_NO_CACHE_DIR=1 SETUPTOOLS_SCM_PRETEND_VERSION=999.0",
        "pip install pytest",
        ...paths.filter((path) => REQUIREMENTS.test(path)).map((list) => `pip install -r ${quote(list)}`),
        ...(isPackage ? ['pip install -e ".[test,tests,testing]"'] : []),
      ].join(" && ");
      const functional = `${ACTIVATE} && python -m pytest -q`;
      return { functional, security: [functional, ...tests.map(quote)].join(" "), setup, image: "python:3.12" };
    },
  },
  formatters: {
    command:
      /^(black|isort|pyupgrade|ruff format|ruff .*--fix|(autopep8|yapf|autoflake|docformatter) (.* )?(-\w*i|--in-place)|2to3 (.* )?-w)\b/,
    files: /\.pyi?$/,
  },
};
