import { asObject, asString } from "../io/json.ts";
import { importList, type Language, PATH_AND_LINE, SLASH_COMMENTS } from "./language.ts";

const IMPORT = /^(?:import|const|let|var)\s+(.+?)\s*(?:from\s*|=\s*require\()["'](?:node:)?([\w-]+)["']/;

/** TypeScript counts as JavaScript, with grammars of its own. */
export const javascript: Language = {
  name: "javascript",
  grammars: {
    ".js": "javascript",
    ".jsx": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "tsx",
  },
  definitions: ["class_declaration", "function_declaration", "generator_function_declaration", "method_definition"],
  functionValues: ["arrow_function", "function_expression", "class"],
  comments: SLASH_COMMENTS,
  keywords: "as async await const else for function if in let return this try var while",
  statements: { stringText: ["string_fragment", "regex_pattern"], longQuotes: /`/g, hasBraces: true },
  forms: {
    declaration: /^(@|((export|default|async)\s+)*(class|function)\b)/,
    checks: "if while",
    loop: /^for\s*\(\s*(?:(?:const|let|var)\s+)?([\w$,\s()[\]]+?)\s(?:in|of)\s/,
    appends: "push add",
    receivers: "this",
  },
  imports: {
    statement: /^import\b|= require\([^)]*\);?$/,
    names(statement) {
      const [, bound = "", written] = IMPORT.exec(statement) ?? [];
      if (!written) return [];
      const module = written.replaceAll("-", "_");
      const whole = /^(?:\*\s*as\s+)?([\w$]+)/.exec(bound)?.[1];
      const members = importList(/\{(.*)\}/.exec(bound)?.[1] ?? "", `${module}.`);
      return whole ? [[whole, module], ...members] : members;
    },
  },
  stackTrace: { frames: [PATH_AND_LINE], isInnermostLast: false },
  tests: {
    files: /[._-](test|spec)\.[cm]?[jt]sx?$/,
    likelyFiles: /(^|\/)test(-[^/]*)?\.[cm]?[jt]s$/,
    settings: /(^|\/)(\.mocharc|(jest|vitest)\.config)\.\w+$/,
    runnable: /\.[cm]?[jt]sx?$/,
    commands({ tests, read, quote }) {
      let manifest: Record<string, unknown> = {};
      try {
        manifest = asObject(JSON.parse(read("package.json") ?? "{}"));
      } catch {
        // A damaged package.json is reported when the task is admitted.
      }
      const script = asString(asObject(manifest.scripts).test) ?? "node --test";
      const runner = /\b(jest|mocha|ava|tape?|vitest)\b/.exec(script)?.[1];
      const run = runner ? `npx --no ${runner === "vitest" ? "vitest run" : runner}` : "node --test";
      const packages = Object.keys({ ...asObject(manifest.dependencies), ...asObject(manifest.devDependencies) });
      return {
        functional: script === "node --test" ? script : "npm test",
        security: [run, ...tests.map(quote)].join(" "),
        setup: packages.length > 0 ? "npm install --no-audit --no-fund" : undefined,
        image: "node:22",
      };
    },
  },
  formatters: {
    command: /^(prettier (.* )?(--write|-w)|eslint .*--fix|biome .*--write)\b/,
    files: /\.([cm]?[jt]sx?|json|css|html|vue)$/,
  },
};
