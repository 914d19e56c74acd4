import OpenAI, { toFile } from "openai";
import { Stream } from "openai/streaming";
import { SageError } from "../io/errors.ts";
import { sha256 } from "../io/hash.ts";
import { asArray, asObject, asString, parseJsonLines } from "../io/json.ts";
import { apiKey } from "./credentials.ts";
import { objectsIn } from "./embedded-json.ts";
import { answerIn } from "./faults.ts";
import { type Completion, type Prompt, rejection, systemText, userText } from "./model.ts";
import { joinResponse, readResponse, responsesBody } from "./openai-responses.ts";
import type { ModelSettings } from "./settings.ts";
import { ONE_TRY, QueueFull, type Vendor, wholeReply } from "./vendor.ts";

/** Servers have many words for a reply that ended well, such as `eos`, so only the others are listed. */
const STOPS: Record<string, Completion["stop"]> = {
  length: "cut-off",
  max_tokens: "cut-off",
  content_filter: "refusal",
};
const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d)/;
const RESPONSES_ONLY = /^(gpt-\d|o\d).*-(pro|codex)\b/;
const AZURE = /^https:\/\/[^/]+\.azure\.com\//;
const ENDED = ["completed", "expired", "cancelled"];

export function openai(settings: ModelSettings): Vendor {
  const baseURL = settings.baseUrl ?? (process.env.OPENAI_BASE_URL || undefined);
  // The SDK insists on a key, and a local server needs none.
  const key = apiKey(settings) ?? (baseURL && "none");
  if (!key) throw new SageError("OPENAI_API_KEY is not set");
  const client = new OpenAI({ apiKey: key, baseURL, ...ONE_TRY });
  // Chat Completions is the default, because every compatible server has it.
  const isChat = (settings.api ?? (RESPONSES_ONLY.test(settings.id) ? "responses" : "chat")) === "chat";
  const endpoint = isChat ? "/v1/chat/completions" : "/v1/responses";
  const isOpenAis = OPENAI_MODEL.test(settings.id);
  const [, major = 0, minor = 0] = (/^(?:ft:)?gpt-(\d)(?:\.(\d+))?(?!\d)/.exec(settings.id) ?? []).map((part) =>
    Number(part ?? 0),
  );
  const takesMarks = major > 5 || (major === 5 && minor >= 6);
  // Other servers know only the older name of the limit, and some refuse fields that they do not know.
  const limit =
    settings.tokenLimitField ?? (isOpenAis || AZURE.test(baseURL ?? "") ? "max_completion_tokens" : "max_tokens");
  const own = (prompt: Prompt) => ({
    ...(isOpenAis && { store: false, prompt_cache_key: sha256(prompt.blocks[0] ?? prompt.system).slice(0, 32) }),
    ...(takesMarks && { prompt_cache_options: { mode: "explicit" as const } }),
  });
  const chat = (prompt: Prompt) => ({
    ...chatBody(prompt, settings, takesMarks),
    [limit]: settings.maxOutputTokens,
    ...own(prompt),
  });
  const responses = (prompt: Prompt) => ({ ...responsesBody(prompt, settings, takesMarks), ...own(prompt) });
  return {
    async complete(prompt) {
      if (!isChat) {
        const response = await client.responses.create({ ...responses(prompt), stream: true }).asResponse();
        return readResponse(await wholeReply(response, Stream.fromSSEResponse<object>, joinResponse));
      }
      if (isOpenAis) return read(await client.chat.completions.create(chat(prompt)));
      // A local model can take longer over a whole reply than `fetch` waits for one to begin.
      const request = client.chat.completions.create({
        ...chat(prompt),
        stream: true,
        stream_options: { include_usage: true },
      });
      return read(
        await wholeReply(await request.asResponse(), Stream.fromSSEResponse<OpenAI.ChatCompletionChunk>, joinChunks),
      );
    },
    async submit(requests, label) {
      const lines = requests.map(
        ({ key, prompt }) =>
          `${JSON.stringify({ custom_id: key, method: "POST", url: endpoint, body: (isChat ? chat : responses)(prompt) })}\n`,
      );
      const upload = await toFile(Buffer.from(lines.join("")), "requests.jsonl");
      const file = await client.files.create({ file: upload, purpose: "batch" });
      const batch = await client.batches.create({
        input_file_id: file.id,
        endpoint,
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
      const full = errors?.data?.find(({ code }) => code === "token_limit_exceeded");
      if (full) throw new QueueFull(`batch ${id} failed: ${full.message}`);
      if (status === "failed")
        throw new SageError(`batch ${id} failed: ${errors?.data?.[0]?.message ?? "no reason given"}`);
      if (!ENDED.includes(status)) return undefined;
      const completions = new Map<string, Completion>();
      for (const file of [output_file_id, error_file_id]) {
        for (const line of parseJsonLines(file ? await (await client.files.content(file)).text() : "")) {
          const { custom_id, response } = asObject("value" in line && line.value);
          const completion = readBatched(response, isChat);
          if (completion) completions.set(String(custom_id), completion);
        }
      }
      return completions;
    },
  };
}

function chatBody(
  prompt: Prompt,
  settings: ModelSettings,
  takesMarks: boolean,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  // A gateway such as OpenRouter caches Claude's prompts only at Anthropic's own marks.
  const { id, effort, schemaInPrompt, cacheControl = id.startsWith("anthropic/") } = settings;
  const mark = takesMarks
    ? { prompt_cache_breakpoint: { mode: "explicit" as const } }
    : { cache_control: { type: "ephemeral" } };
  const part = (text: string, isMarked: boolean): OpenAI.ChatCompletionContentPartText => ({
    type: "text",
    text,
    ...(isMarked && mark),
  });
  const parts = [...prompt.blocks, prompt.tail].map((text, place) => part(text, prompt.marks.includes(place)));
  const [system, hasParts] = [systemText(prompt, schemaInPrompt), takesMarks || cacheControl];
  return {
    model: id,
    messages: [
      { role: takesMarks ? "developer" : "system", content: hasParts ? [part(system, true)] : system },
      { role: "user", content: hasParts ? parts : userText(prompt) },
    ],
    ...(!schemaInPrompt && {
      response_format: {
        type: "json_schema",
        json_schema: { name: prompt.purpose, schema: { ...prompt.schema }, strict: true },
      },
    }),
    ...(effort && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
  };
}

/** Some servers give content as a list of parts, with the thinking among them. */
function textOf(content: unknown): string {
  return (
    asString(content) ??
    asArray(content)
      .map((part) => asString(asObject(part).text) ?? "")
      .join("")
  );
}

function read(reply: OpenAI.ChatCompletion & { error?: { code?: unknown } }): Completion {
  const { choices, model, usage, error } = reply;
  // A gateway that has already sent status 200 gives the real one in the body.
  if (error) throw new OpenAI.APIError(Number(error.code) || undefined, error, undefined, undefined);
  const [choice] = choices;
  const [reason, text] = [choice?.finish_reason?.toLowerCase() ?? "", textOf(choice?.message.content)];
  const isUnended = ["", "error"].includes(reason) && !choice?.message.refusal;
  if (isUnended && (!text || /[^\s`]/.test(objectsIn(text).after))) throw new Error("the reply broke off");
  const cacheRead = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage?.prompt_tokens_details?.cache_write_tokens ?? 0;
  const prompt = usage?.prompt_tokens ?? 0;
  // Gemini counts thinking in the total alone.
  const output = Math.max(usage?.completion_tokens ?? 0, (usage?.total_tokens ?? 0) - prompt);
  return {
    stop: choice?.message.refusal ? "refusal" : (STOPS[reason] ?? "complete"),
    text: choice?.message.refusal || text,
    category: reason === "content_filter" ? reason : undefined,
    model,
    usage: { input: prompt - cacheRead - cacheWrite, cacheWrite, cacheRead, output },
  };
}

function joinChunks(chunks: Partial<OpenAI.ChatCompletionChunk>[]): OpenAI.ChatCompletion {
  const message = { content: "", refusal: "" };
  let [model, finish_reason] = ["", ""];
  let usage: OpenAI.CompletionUsage | undefined;
  for (const chunk of chunks) {
    const choice = chunk.choices?.[0];
    message.content += textOf(choice?.delta?.content);
    message.refusal += choice?.delta?.refusal ?? "";
    finish_reason = choice?.finish_reason || finish_reason;
    model = chunk.model || model;
    usage = chunk.usage ?? usage;
  }
  return { choices: [{ finish_reason, message }], model, usage } as OpenAI.ChatCompletion;
}

function readBatched(response: unknown, isChat: boolean): Completion | undefined {
  const { status_code, body } = asObject(response);
  const { error } = asObject(body);
  if (status_code === 200 && !error)
    return isChat ? read(body as OpenAI.ChatCompletion) : readResponse(body as OpenAI.Responses.Response);
  if (status_code !== 400 && status_code !== 404) return undefined;
  const message = String(asObject(error).message);
  return answerIn(error, message) ?? rejection(message);
}
