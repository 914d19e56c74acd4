import Anthropic from "@anthropic-ai/sdk";
import { Stream } from "@anthropic-ai/sdk/streaming";
import type { ClientOptions as VertexOptions } from "@anthropic-ai/vertex-sdk";
import { SageError } from "../io/errors.ts";
import { apiKey } from "./credentials.ts";
import { answerIn } from "./faults.ts";
import { type Completion, type Prompt, rejection, systemText } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import { ONE_TRY, type Vendor, wholeReply } from "./vendor.ts";

const STOPS: Record<string, Completion["stop"]> = {
  max_tokens: "cut-off",
  model_context_window_exceeded: "cut-off",
  refusal: "refusal",
  schema_enforcement_failed: "off-schema",
};

/** Bedrock's and Vertex's clients have no batch API, and `openModel` sees that none is asked for. */
async function messagesOf(settings: ModelSettings): Promise<Anthropic.Messages> {
  const key = apiKey(settings);
  const options = { baseURL: settings.baseUrl, ...ONE_TRY };
  if (settings.vendor === "anthropic") return new Anthropic({ apiKey: key, ...options }).messages;
  if (settings.vendor === "bedrock") {
    const { AnthropicBedrock } = await import("@anthropic-ai/bedrock-sdk");
    return new AnthropicBedrock({ apiKey: key, ...options }).messages as Anthropic.Messages;
  }
  if (!process.env.CLOUD_ML_REGION) throw new SageError("CLOUD_ML_REGION is not set; give a region, or global");
  const { AnthropicVertex } = await import("@anthropic-ai/vertex-sdk");
  // The client takes an access token only through an object like this one.
  const bearer = { getRequestHeaders: async () => new Headers({ authorization: `Bearer ${key}` }) };
  const authClient = key ? (bearer as unknown as VertexOptions["authClient"]) : undefined;
  return new AnthropicVertex({ authClient, ...options }).messages as Anthropic.Messages;
}

export async function anthropic(settings: ModelSettings): Promise<Vendor> {
  const messages = await messagesOf(settings);
  const { batches } = messages;
  return {
    // A long reply takes more time than `fetch` waits for one to begin, so it is streamed.
    async complete(prompt) {
      const response = await messages.create({ ...body(prompt, settings), stream: true }).asResponse();
      return read(await wholeReply(response, Stream.fromSSEResponse<Anthropic.RawMessageStreamEvent>, joinMessage));
    },
    async submit(requests) {
      const batch = await batches.create({
        requests: requests.map(({ key, prompt }) => ({ custom_id: key, params: body(prompt, settings) })),
      });
      return batch.id;
    },
    // A batch carries no label, so it is known by its size.
    find: async (_label, size) =>
      (await batches.list({ limit: 100 })).data
        .filter(({ request_counts }) => Object.values(request_counts).reduce((sum, count) => sum + count, 0) === size)
        .map(({ id, created_at }) => ({ id, createdAt: Date.parse(created_at) })),
    async collect(id) {
      if ((await batches.retrieve(id)).processing_status !== "ended") return undefined;
      const completions = new Map<string, Completion>();
      for await (const { custom_id, result } of await batches.results(id)) {
        if (result.type === "succeeded") completions.set(custom_id, read(result.message));
        else if (result.type === "errored" && /^(invalid_request|not_found)_error$/.test(result.error.error.type))
          completions.set(
            custom_id,
            answerIn(result.error.error, result.error.error.message) ?? rejection(result.error.error.message),
          );
      }
      return completions;
    },
  };
}

// No temperature is sent, because current models reject a request that has one.
function body(prompt: Prompt, settings: ModelSettings): Anthropic.MessageCreateParamsNonStreaming {
  const { id, maxOutputTokens, effort, schemaInPrompt } = settings;
  const block = (text: string, isMarked: boolean): Anthropic.TextBlockParam => ({
    type: "text",
    text,
    ...(isMarked && { cache_control: { type: "ephemeral" } }),
  });
  const content = [...prompt.blocks, prompt.tail].map((text, place) => block(text, prompt.marks.includes(place)));
  return {
    model: id,
    max_tokens: maxOutputTokens,
    system: [block(systemText(prompt, schemaInPrompt), true)],
    messages: [{ role: "user", content }],
    ...((effort || !schemaInPrompt) && {
      output_config: {
        ...(!schemaInPrompt && { format: { type: "json_schema", schema: { ...prompt.schema } } }),
        ...(effort && { effort: effort as Anthropic.OutputConfig["effort"] }),
      },
    }),
  };
}

function joinMessage(events: Anthropic.RawMessageStreamEvent[]): Anthropic.Message {
  const start = events.find((event) => event.type === "message_start");
  const end = events.findLast((event) => event.type === "message_delta");
  if (!start || !end) throw new Error("the reply broke off");
  const texts = events.map((event) =>
    event.type === "content_block_delta" && event.delta.type === "text_delta" ? event.delta.text : "",
  );
  const counts = Object.entries(end.usage ?? {}).filter(([, count]) => count);
  return {
    ...start.message,
    ...end.delta,
    content: [{ type: "text", text: texts.join(""), citations: null }],
    usage: { ...start.message.usage, ...Object.fromEntries(counts) },
  };
}

function read({ content, stop_reason, stop_details, model, usage }: Anthropic.Message): Completion {
  return {
    stop: STOPS[stop_reason ?? ""] ?? "complete",
    category: stop_details?.category ?? undefined,
    explanation: stop_details?.explanation ?? undefined,
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    model,
    usage: {
      input: usage?.input_tokens ?? 0,
      cacheWrite: usage?.cache_creation_input_tokens ?? 0,
      cacheRead: usage?.cache_read_input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
    },
  };
}
