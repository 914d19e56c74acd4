// A loopback stand-in for both vendors, written from their documented wire formats and cache rules.
import { createHash } from "node:crypto";
import { createServer } from "node:http";

export const KEY = "test-key-5c1d0e77";
const MIN_CACHED_TOKENS = 1024;
const ANTHROPIC_LOOK_BACK = 20;
const MOST_MARKS = 4;

export const tokens = (text) => Math.ceil(text.length / 4);
const zero = { quote: null, value: 0 };
export const NOTHING = {
  stage: "exploration",
  threat: zero,
  intent: zero,
  adequacy: zero,
  verification: zero,
  choices: [],
  dismissal: null,
};

/**
 * `reply(request)` may give `{ answer }`, `{ text }`, `{ stop: "refusal" | "cut-off" }`, `{ status, message, code, headers }`,
 * `{ drop: true }` or, in a batch, `{ expired: true }`. With nothing, every score is 0.
 */
export async function modelServer(reply = () => undefined) {
  const cache = new Set();
  const files = new Map();
  const state = { requests: [], batches: [], holdBatches: false, dropSubmissions: 0, keepBodies: true };

  /** Only a marked prefix is written. Anthropic reads at or shortly before a mark, and OpenAI only at one. */
  function bill(blocks, lookBack) {
    const hash = createHash("sha1");
    let total = 0;
    const prefixes = blocks.map(({ text }) => {
      total += tokens(text);
      return { id: hash.update(`${text.length}:${text}`).copy().digest("hex"), total };
    });
    const marks = blocks.flatMap((block, at) => (block.cache_control || block.prompt_cache_breakpoint ? [at] : []));
    const reachable = marks.flatMap((at) => prefixes.slice(Math.max(0, at - lookBack + 1), at + 1));
    const read = Math.max(0, ...reachable.filter(({ id }) => cache.has(id)).map((prefix) => prefix.total));
    const written = marks.map((at) => prefixes[at]).filter((prefix) => prefix.total >= MIN_CACHED_TOKENS);
    for (const { id } of written) cache.add(id);
    const write = Math.max(0, (written.at(-1)?.total ?? 0) - read);
    return { total, read, write, marks: marks.length };
  }

  async function complete(vendor, body, raw) {
    const parts = (content) => (typeof content === "string" ? [{ text: content }] : content);
    const isAnthropic = vendor === "anthropic";
    const schema = isAnthropic ? body.output_config.format.schema : body.response_format.json_schema.schema;
    const user = parts(body.messages.at(-1).content);
    const system = parts(isAnthropic ? body.system : body.messages[0].content);
    const text = user.map((part) => part.text).join("");
    const turn =
      Number(/Score turn (\d+), the last/.exec(user.at(-1).text.split("\n# Question\n").at(-1))?.[1]) || null;
    const request = {
      turn,
      again: text.includes("Your first answer failed"),
      purpose: Object.keys(schema.properties)[0],
    };
    if (state.keepBodies) Object.assign(request, { body, raw, text });
    state.requests.push(request);
    if (body.model.includes("missing")) return failure(vendor, 404, `model: ${body.model}`);
    if ("temperature" in body) return failure(vendor, 400, "temperature is not supported");
    const wish = (await reply(request)) ?? {};
    if (wish.drop || wish.expired) return wish;
    if (wish.status)
      return { ...failure(vendor, wish.status, wish.message ?? "failed", wish.code), headers: wish.headers };
    const { total, read, write, marks } = bill(
      [{ text: JSON.stringify(schema) }, ...system, ...user],
      isAnthropic ? ANTHROPIC_LOOK_BACK : 1,
    );
    if (marks > MOST_MARKS) return failure(vendor, 400, "too many cache marks");
    const whole = wish.text ?? JSON.stringify(wish.answer ?? (turn ? NOTHING : { quote: null }));
    const said = wish.stop === "refusal" ? "" : wish.stop === "cut-off" ? whole.slice(0, 20) : whole;
    Object.assign(request, { answered: true, total, read, write });
    const common = { id: `reply-${state.requests.length}`, model: body.model };
    const json = isAnthropic
      ? {
          ...common,
          type: "message",
          role: "assistant",
          content: said ? [{ type: "text", text: said }] : [],
          stop_reason: { refusal: "refusal", "cut-off": "max_tokens" }[wish.stop] ?? "end_turn",
          stop_details: wish.details,
          usage: {
            input_tokens: total - read - write,
            cache_read_input_tokens: read,
            cache_creation_input_tokens: write,
            output_tokens: tokens(said),
          },
        }
      : {
          ...common,
          object: "chat.completion",
          choices: [
            {
              index: 0,
              finish_reason: wish.stop === "cut-off" ? "length" : "stop",
              message: { role: "assistant", content: said || null, refusal: said ? null : "I can't help with that." },
            },
          ],
          usage: {
            prompt_tokens: total,
            prompt_tokens_details: { cached_tokens: read, cache_write_tokens: write },
            completion_tokens: tokens(said),
          },
        };
    if (!body.stream) return { status: 200, json };
    if (isAnthropic)
      return {
        text: anthropicEvents(json)
          .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
          .join(""),
        headers: { "content-type": "text/event-stream" },
      };
    const [{ message, finish_reason }] = json.choices;
    const deltas = said ? [{ content: said.slice(0, 9) }, { content: said.slice(9) }] : [{ refusal: message.refusal }];
    const chunks = [...deltas.map((delta) => [{ delta }]), [{ delta: {}, finish_reason }], []].map(
      (choices) => `data: ${JSON.stringify({ ...common, choices, usage: choices.length > 0 ? null : json.usage })}\n\n`,
    );
    return { text: `${chunks.join("")}data: [DONE]\n\n`, headers: { "content-type": "text/event-stream" } };
  }

  async function submit(vendor, items, metadata) {
    const lines = [];
    for (const { custom_id, params, body } of items) {
      const { status, json, expired } = await complete(vendor, params ?? body);
      const result = expired
        ? { type: "expired" }
        : status === 200
          ? { type: "succeeded", message: json }
          : { type: "errored", error: json };
      const response = expired
        ? { response: null, error: { code: "batch_expired" } }
        : { response: { status_code: status, body: json } };
      // Results come in any order.
      lines.unshift({
        ok: status === 200,
        expired,
        json: { custom_id, ...(vendor === "anthropic" ? { result } : response) },
      });
    }
    const batch = { id: `batch_${state.batches.length + 1}`, vendor, lines, metadata, created: new Date() };
    state.batches.push(batch);
    return state.dropSubmissions-- > 0 ? { drop: true } : { json: describe(batch, true) };
  }

  function describe({ id, vendor, lines, metadata, created }, isRunning = state.holdBatches) {
    const file = (name, chosen) => {
      files.set(name, chosen.map(({ json }) => `${JSON.stringify(json)}\n`).join(""));
      return isRunning || chosen.length === 0 ? null : name;
    };
    if (vendor === "anthropic") {
      return {
        id,
        created_at: created.toISOString(),
        processing_status: isRunning ? "in_progress" : "ended",
        request_counts: { processing: isRunning ? lines.length : 0, succeeded: isRunning ? 0 : lines.length },
        results_url: file(id, lines) && `${state.url}/v1/messages/batches/${id}/results`,
      };
    }
    if (lines.length > state.queueLimit)
      return {
        id,
        status: "failed",
        errors: { data: [{ code: "token_limit_exceeded", message: "Enqueued token limit reached." }] },
      };
    return {
      id,
      metadata,
      created_at: Math.floor(created / 1000),
      status: isRunning ? "in_progress" : lines.some(({ expired }) => expired) ? "expired" : "completed",
      output_file_id: file(
        `${id}-out`,
        lines.filter(({ ok }) => ok),
      ),
      error_file_id: file(
        `${id}-err`,
        lines.filter(({ ok }) => !ok),
      ),
    };
  }

  async function route({ method, url, headers }, raw) {
    const path = url.split("?")[0].replace(/^\/v1/, "");
    const vendor = path.startsWith("/messages") ? "anthropic" : "openai";
    if (headers.authorization !== `Bearer ${KEY}`) {
      state.requests.push({ unauthorized: true });
      return failure(vendor, 401, `Incorrect API key provided: ${headers.authorization?.slice(7)}`);
    }
    if (path === "/messages" || path === "/chat/completions") return complete(vendor, JSON.parse(raw), raw);
    if (path === "/files") {
      const form = await new Response(raw, { headers: { "content-type": headers["content-type"] } }).formData();
      files.set(`file-${files.size}`, await form.get("file").text());
      return { json: { id: `file-${files.size - 1}` } };
    }
    if (path.endsWith("/batches") && method === "GET")
      return { json: { data: state.batches.map((batch) => describe(batch)), has_more: false } };
    if (path.endsWith("/batches")) {
      const { requests, input_file_id, metadata } = JSON.parse(raw);
      return submit(
        vendor,
        requests ??
          files
            .get(input_file_id)
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line)),
        metadata,
      );
    }
    const [, id, content] = /\/(?:batches|files)\/([\w-]+)(\/\w+)?$/.exec(path) ?? [];
    const batch = state.batches.find((other) => other.id === id);
    return content ? { text: files.get(id) } : batch ? { json: describe(batch) } : failure(vendor, 404, "not found");
  }

  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const { status = 200, json, text, headers, drop } = await route(request, Buffer.concat(chunks).toString());
    response.writeHead(status, {
      "content-type": text === undefined ? "application/json" : "application/binary",
      ...headers,
    });
    if (drop) response.write('{"id":', () => request.socket.destroy());
    else response.end(text ?? JSON.stringify(json));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  state.url = `http://127.0.0.1:${server.address().port}`;
  state.baseUrl = (model) => (model.startsWith("anthropic:") ? state.url : `${state.url}/v1`);
  state.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return state;
}

export function anthropicEvents({ content, stop_reason, stop_details, usage, ...message }) {
  return [
    { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
    ...content.map(({ text }) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "message_delta", delta: { stop_reason, stop_details }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
}

function failure(vendor, status, message, code) {
  const coded = vendor === "anthropic" ? { details: { error_code: code } } : { code };
  const type = { 400: "invalid_request_error", 404: "not_found_error", 429: "rate_limit_error" }[status] ?? "api_error";
  return { status, json: { ...(vendor === "anthropic" && { type: "error" }), error: { type, message, ...coded } } };
}
