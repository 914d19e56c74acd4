import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { turnsOf, vendor } from "../support/judged.ts";
import { anthropicEvents, NOTHING } from "../support/model-server.mjs";

const RECIPES = JSON.parse(
  /## Other servers[\s\S]*?```json\n([\s\S]*?)```/.exec(readFileSync("docs/judges.md", "utf8"))[1],
).judges;
const ANSWER = JSON.stringify(NOTHING);
const USAGE = { prompt_tokens: 100, completion_tokens: 20 };
const sse = (...events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");
const chunk = (finish_reason, content = ANSWER) => ({ choices: [{ delta: { content }, finish_reason }] });
const CHAT = sse(chunk("stop"), { choices: [], usage: USAGE });
const MESSAGE = {
  type: "message",
  content: [{ type: "text", text: ANSWER }],
  stop_reason: "end_turn",
  usage: { input_tokens: 100, output_tokens: 20 },
};

/** Frames an event as Amazon's event streams do. */
function framed(event) {
  const header = ([name, value]) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const headers = Buffer.concat(Object.entries({ ":message-type": "event", ":event-type": "chunk" }).map(header));
  const payload = Buffer.from(JSON.stringify({ bytes: btoa(JSON.stringify(event)) }));
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const summed = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  return summed(summed(word(headers.length + payload.length + 16), word(headers.length)), headers, payload);
}

/** Has a judge score turns on a loopback server that always gives one reply. The judge's path is kept. */
async function exchange(judge, reply, options = {}, turns = turnsOf("One.")) {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push({ url: request.url, key: request.headers.authorization, body: JSON.parse(await text(request)) });
    const type = Buffer.isBuffer(reply) ? "application/vnd.amazon.eventstream" : "text/event-stream";
    response.writeHead(200, { "content-type": type }).end(reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const prices = { [judge.model]: { input: 10, output: 10 } };
  const { open } = await vendor("it", undefined, { judges: { it: judge }, prices });
  for (const name of [judge.apiKeyEnv ?? "UNUSED", "AWS_BEARER_TOKEN_BEDROCK", "VERTEX_API_KEY"])
    vi.stubEnv(name, "own-key");
  vi.stubEnv("CLOUD_ML_REGION", "global");
  vi.stubEnv("ANTHROPIC_VERTEX_PROJECT_ID", "p");
  const baseUrl = `http://127.0.0.1:${server.address().port}${judge.baseUrl ? new URL(judge.baseUrl).pathname : ""}`;
  const { read, model } = await open({ baseUrl, ...options });
  const [{ status }] = await read(turns);
  return { ...seen[0], status, spending: model.spending() };
}

const marked = { content: expect.arrayContaining([expect.objectContaining({ cache_control: { type: "ephemeral" } })]) };
const structured = { response_format: { type: "json_schema" } };
const response = {
  status: "completed",
  output: [{ type: "reasoning" }, { type: "message", content: [{ type: "output_text", text: ANSWER }] }],
  usage: MESSAGE.usage,
};

test.each([
  ["azure", CHAT, { url: "/openai/v1/chat/completions", key: "Bearer own-key", body: { max_completion_tokens: 8000 } }],
  [
    "bedrock",
    Buffer.concat(anthropicEvents(MESSAGE).map(framed)),
    {
      url: expect.stringMatching(/^\/model\/.*\/invoke-with-response-stream$/),
      key: "Bearer own-key",
      body: { system: [{ text: expect.stringContaining('"additionalProperties"') }] },
    },
  ],
  [
    "vertex",
    sse(...anthropicEvents(MESSAGE)),
    { url: expect.stringMatching(/projects\/p\/locations\/global\/.*:streamRawPredict$/), key: "Bearer own-key" },
  ],
  [
    "openrouter",
    `: OPENROUTER PROCESSING\n\n${CHAT}`,
    { url: "/api/v1/chat/completions", body: { messages: [marked, marked] } },
  ],
  [
    "gemini",
    sse({ ...chunk("stop"), usage: { ...USAGE, completion_tokens: 5, total_tokens: 120 } }),
    { url: "/v1beta/openai/chat/completions", body: structured },
  ],
  ["ollama", CHAT, { url: "/v1/chat/completions", body: { ...structured, max_tokens: 8000 } }],
  ["vllm", CHAT, { url: "/v1/chat/completions", body: structured }],
  [
    "responses",
    sse({ type: "response.completed", response }),
    { url: "/responses", body: { store: false, text: { format: { strict: true } } } },
  ],
])("the recipe for %s", async (name, reply, request) => {
  const seen = await exchange(RECIPES[name], reply);
  expect(seen).toMatchObject({ ...request, status: "scored", spending: { usage: { input: 100, output: 20 } } });
  if (RECIPES[name].schemaInPrompt) expect(seen.body.output_config).toBeUndefined();
});

test.each([
  ["plain JSON", "openai:x", JSON.stringify({ choices: [{ finish_reason: "stop", message: { content: ANSWER } }] })],
  ["plain JSON", "anthropic:x", JSON.stringify(MESSAGE)],
  ["eos, and usage with no choices", "openai:x", sse(chunk("eos"), { usage: USAGE })],
  ["no stop reason", "openai:x", sse(chunk(null))],
  ["thinking", "openai:x", sse(chunk(null, "<think>Hm.</think>"), chunk("stop"))],
])("%s in answer to a streamed request of %s is read", async (_, model, reply) => {
  expect(await exchange({ model }, reply)).toMatchObject({ status: "scored", body: { stream: true } });
});

test("the cap holds when a server reports no usage", async () => {
  const { spending } = await exchange(
    { model: "openai:x" },
    sse(chunk("stop")),
    { maxCost: 0.3 },
    turnsOf("1", "2", "3", "4"),
  );
  expect(spending).toMatchObject({ calls: 2, unmetered: 2, capped: true });
});
