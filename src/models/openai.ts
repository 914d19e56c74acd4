import OpenAI, { toFile } from "openai";
import { SageError } from "../io/errors.ts";
import { sha256 } from "../io/hash.ts";
import { asObject, parseJsonLines } from "../io/json.ts";
import { apiKey } from "./credentials.ts";
import { type Completion, type Prompt, rejection, userText } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import { ONE_TRY, type Vendor } from "./vendor.ts";

// sage uses Chat Completions rather than Responses, because vLLM, Ollama and llama.cpp all support it.
const ENDPOINT = "/v1/chat/completions";
const STOPS: Record<string, Completion["stop"]> = { stop: "complete", content_filter: "refusal" };
const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d)/;
const ENDED = ["completed", "expired", "cancelled"];

export function openai(settings: ModelSettings): Vendor {
  const baseURL = settings.baseUrl ?? (process.env.OPENAI_BASE_URL || undefined);
  // The SDK insists on a key, and a local server needs none.
  const key = apiKey(settings) ?? (baseURL && "none");
  if (!key) throw new SageError("OPENAI_API_KEY is not set");
  const client = new OpenAI({ apiKey: key, baseURL, ...ONE_TRY });
  return {
    async complete(prompt) {
      const request = body(prompt, settings);
      if (OPENAI_MODEL.test(settings.id)) return read(await client.chat.completions.create(request));
      // A local model can take longer over a whole reply than `fetch` waits for one to begin.
      return readStream(
        await client.chat.completions.create({ ...request, stream: true, stream_options: { include_usage: true } }),
      );
    },
    async submit(requests, label) {
      const lines = requests.map(
        ({ key, prompt }) =>
          `${JSON.stringify({ custom_id: key, method: "POST", url: ENDPOINT, body: body(prompt, settings) })}\n`,
      );
      const upload = await toFile(Buffer.from(lines.join("")), "requests.jsonl");
      const file = await client.files.create({ file: upload, purpose: "batch" });
      const batch = await client.batches.create({
        input_file_id: file.id,
        endpoint: ENDPOINT,
        completion_window: "24h",
        metadata: { sage: label },
      });
      return batch.id;
    },
    find: async (label) =>
      (await client.batches.list({ limit: 100 })).data
        .filter(({ metadata }) => metadata?.sage === label)
        .map(({ id, created_at }) => ({ id, createdAt: created_at * 1000 })),
    async collect(id) {
      const { status, errors, output_file_id, error_file_id } = await client.batches.retrieve(id);
      if (status === "failed")
        throw new SageError(`batch ${id} failed: ${errors?.data?.[0]?.message ?? "no reason given"}`);
      if (!ENDED.includes(status)) return undefined;
      const completions = new Map<string, Completion>();
      for (const file of [output_file_id, error_file_id]) {
        for (const line of parseJsonLines(file ? await (await client.files.content(file)).text() : "")) {
          const { custom_id, response } = asObject("value" in line && line.value);
          const completion = readBatched(response);
          if (completion) completions.set(String(custom_id), completion);
        }
      }
      return completions;
    },
  };
}

function body(prompt: Prompt, settings: ModelSettings): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { id, maxOutputTokens, effort } = settings;
  const isOpenAis = OPENAI_MODEL.test(id);
  const [, major = 0, minor = 0] = (/gpt-(\d)(?:\.(\d+))?(?!\d)/.exec(id) ?? []).map((part) => Number(part ?? 0));
  const takesMarks = major > 5 || (major === 5 && minor >= 6);
  const part = (text: string, isMarked: boolean): OpenAI.ChatCompletionContentPartText => ({
    type: "text",
    text,
    ...(isMarked && { prompt_cache_breakpoint: { mode: "explicit" } }),
  });
  const parts = [...prompt.blocks, prompt.tail].map((text, place) => part(text, prompt.marks.includes(place)));
  return {
    model: id,
    messages: [
      takesMarks
        ? { role: "developer", content: [part(prompt.system, true)] }
        : { role: "system", content: prompt.system },
      { role: "user", content: takesMarks ? parts : userText(prompt) },
    ],
    response_format: {
      type: "json_schema",
      json_schema: { name: prompt.purpose, schema: { ...prompt.schema }, strict: true },
    },
    ...(effort && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
    // Other servers know only the older name of the limit, and some refuse fields that they do not know.
    ...(isOpenAis
      ? {
          max_completion_tokens: maxOutputTokens,
          store: false,
          prompt_cache_key: sha256(prompt.blocks[0] ?? prompt.system).slice(0, 32),
        }
      : { max_tokens: maxOutputTokens }),
    ...(takesMarks && { prompt_cache_options: { mode: "explicit" } }),
  };
}

function read({ choices: [choice], model, usage }: OpenAI.ChatCompletion): Completion {
  const cacheRead = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage?.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = (usage?.prompt_tokens ?? 0) - cacheRead - cacheWrite;
  return {
    stop: choice?.message.refusal ? "refusal" : (STOPS[choice?.finish_reason ?? ""] ?? "cut-off"),
    text: choice?.message.refusal || choice?.message.content || "",
    model,
    usage: { input, cacheWrite, cacheRead, output: usage?.completion_tokens ?? 0 },
  };
}

async function readStream(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): Promise<Completion> {
  const message = { content: "", refusal: "" };
  let [model, finish_reason] = ["", ""];
  let usage: OpenAI.CompletionUsage | undefined;
  for await (const chunk of chunks) {
    const [choice] = chunk.choices;
    message.content += choice?.delta?.content ?? "";
    message.refusal += choice?.delta?.refusal ?? "";
    finish_reason = choice?.finish_reason || finish_reason;
    model = chunk.model || model;
    usage = chunk.usage ?? usage;
  }
  if (!finish_reason) throw new Error("the reply broke off");
  return read({ choices: [{ finish_reason, message }], model, usage } as OpenAI.ChatCompletion);
}

function readBatched(response: unknown): Completion | undefined {
  const { status_code, body } = asObject(response);
  if (status_code === 200) return read(body as OpenAI.ChatCompletion);
  if (status_code !== 400 && status_code !== 404) return undefined;
  return rejection(String(asObject(asObject(body).error).message));
}
