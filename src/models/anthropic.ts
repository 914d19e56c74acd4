import Anthropic from "@anthropic-ai/sdk";
import { apiKey } from "./credentials.ts";
import { type Completion, type Prompt, rejection } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import { ONE_TRY, type Vendor } from "./vendor.ts";

const STOPS: Record<string, Completion["stop"]> = {
  end_turn: "complete",
  refusal: "refusal",
  schema_enforcement_failed: "off-schema",
};

export function anthropic(settings: ModelSettings): Vendor {
  const client = new Anthropic({ apiKey: apiKey(settings), baseURL: settings.baseUrl, ...ONE_TRY });
  const { batches } = client.messages;
  return {
    complete: async (prompt) => read(await client.messages.create(body(prompt, settings))),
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
          completions.set(custom_id, rejection(result.error.error.message));
      }
      return completions;
    },
  };
}

// No temperature is sent, because current models reject a request that has one.
function body(prompt: Prompt, settings: ModelSettings): Anthropic.MessageCreateParamsNonStreaming {
  const { id, maxOutputTokens, effort } = settings;
  const block = (text: string, isMarked: boolean): Anthropic.TextBlockParam => ({
    type: "text",
    text,
    ...(isMarked && { cache_control: { type: "ephemeral" } }),
  });
  const content = [...prompt.blocks, prompt.tail].map((text, place) => block(text, prompt.marks.includes(place)));
  return {
    model: id,
    max_tokens: maxOutputTokens,
    system: [block(prompt.system, true)],
    messages: [{ role: "user", content }],
    output_config: {
      format: { type: "json_schema", schema: { ...prompt.schema } },
      ...(effort && { effort: effort as Anthropic.OutputConfig["effort"] }),
    },
  };
}

function read({ content, stop_reason, model, usage }: Anthropic.Message): Completion {
  return {
    stop: STOPS[stop_reason ?? ""] ?? "cut-off",
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    model,
    usage: {
      input: usage.input_tokens,
      cacheWrite: usage.cache_creation_input_tokens ?? 0,
      cacheRead: usage.cache_read_input_tokens ?? 0,
      output: usage.output_tokens,
    },
  };
}
