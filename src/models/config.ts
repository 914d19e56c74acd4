import { type Static, Type } from "typebox";
import { NEEDED, TOOL_JOBS } from "../io/declared-tool.ts";
import { SageError } from "../io/errors.ts";
import { parseJson } from "../io/json.ts";
import { checker, closed } from "../io/schema.ts";
import { readText } from "../io/text.ts";

const count = Type.Optional(Type.Integer({ minimum: 1 }));
const dollars = Type.Number({ minimum: 0 });

const JUDGE = closed({
  model: Type.String({ pattern: "^[a-z-]+:(\\S+)$" }),
  baseUrl: Type.Optional(Type.String()),
  /** The name of the environment variable that holds the key. */
  apiKeyEnv: Type.Optional(Type.String({ pattern: "^[A-Z_][A-Z0-9_]*$" })),
  effort: Type.Optional(Type.Enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"])),
  maxOutputTokens: count,
  contextTokens: count,
  concurrency: count,
  /** The program to run, with its first arguments. */
  command: Type.Optional(Type.Array(Type.String(), { minItems: 1 })),
  api: Type.Optional(Type.Enum(["chat", "responses"])),
  /** The name under which a chat server takes `maxOutputTokens`. */
  tokenLimitField: Type.Optional(Type.Enum(["max_tokens", "max_completion_tokens"])),
  schemaInPrompt: Type.Optional(Type.Boolean()),
  /** Whether a chat server is sent Anthropic's cache marks. */
  cacheControl: Type.Optional(Type.Boolean()),
  /** The most tokens that the account may have in batches at once. */
  batchTokens: count,
});
export type ConfiguredJudge = Static<typeof JUDGE>;

const RATES = {
  input: dollars,
  output: dollars,
  /** The default is a tenth of `input`. */
  cacheRead: Type.Optional(dollars),
  /** The default is 1.25 times `input`. */
  cacheWrite: Type.Optional(dollars),
};
/** A request whose prompt has more than `above.tokens` is charged wholly at those rates. */
const PRICE = closed({ ...RATES, above: Type.Optional(closed({ tokens: Type.Integer({ minimum: 1 }), ...RATES })) });
/** Prices are in US dollars for a million tokens. */
export type Price = Static<typeof PRICE>;

const argument = Type.Optional(Type.String());
const TOOL = closed({
  name: Type.String(),
  when: Type.Optional(Type.Record(Type.String(), Type.String())),
  does: Type.Enum(TOOL_JOBS),
  ...{ path: argument, old: argument, text: argument, start: argument, end: argument, count: argument },
  ...{ command: argument, cwd: argument, success: argument },
});

const CONFIG = closed({
  tools: Type.Optional(Type.Array(TOOL)),
  judges: Type.Optional(Type.Record(Type.String(), JUDGE)),
  prices: Type.Optional(Type.Record(Type.String(), PRICE)),
});
const checkConfig = checker(CONFIG);

export async function readConfig(path: string): Promise<Static<typeof CONFIG>> {
  const checked = checkConfig(parseJson(await readText(path), path));
  if ("fault" in checked) {
    throw new SageError(
      `${path}: ${checked.fault}; see docs/${checked.fault.startsWith('"tools') ? "logs" : "judges"}.md`,
    );
  }
  for (const tool of checked.value.tools ?? []) {
    const missing = NEEDED[tool.does].find((field) => tool[field] === undefined);
    if (missing)
      throw new SageError(
        `${path}: the tool "${tool.name}" needs "${missing}", the name of one of its arguments; see docs/logs.md`,
      );
  }
  return checked.value;
}
