import OpenAI from "openai";
import { type Completion, type Prompt, systemText, userText } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

type Response = OpenAI.Responses.Response;

export function responsesBody(prompt: Prompt, settings: ModelSettings, takesMarks: boolean) {
  const { id, maxOutputTokens, effort, schemaInPrompt } = settings;
  const part = (text: string, isMarked: boolean): OpenAI.Responses.ResponseInputText => ({
    type: "input_text",
    text,
    ...(isMarked && takesMarks && { prompt_cache_breakpoint: { mode: "explicit" } }),
  });
  const texts = takesMarks ? [...prompt.blocks, prompt.tail] : [userText(prompt)];
  return {
    model: id,
    input: [
      { role: "developer", content: [part(systemText(prompt, schemaInPrompt), true)] },
      { role: "user", content: texts.map((text, place) => part(text, prompt.marks.includes(place))) },
    ],
    max_output_tokens: maxOutputTokens,
    ...(!schemaInPrompt && {
      text: { format: { type: "json_schema", name: prompt.purpose, schema: { ...prompt.schema }, strict: true } },
    }),
    ...(effort && { reasoning: { effort: effort as OpenAI.ReasoningEffort } }),
    store: false,
  } satisfies OpenAI.Responses.ResponseCreateParams;
}

/** The last event of a stream holds the whole response. */
export function joinResponse(events: { response?: Response }[]): Response {
  const response = events.at(-1)?.response;
  if (!response || response.status === "in_progress") throw new Error("the reply broke off");
  return response;
}

export function readResponse({ output, status, incomplete_details, error, model, usage }: Response): Completion {
  if (error) throw new OpenAI.APIError(undefined, error, undefined, undefined);
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  const category = incomplete_details?.reason === "content_filter" ? "content_filter" : undefined;
  const isRefusal = category || parts.some(({ type }) => type === "refusal");
  const cacheRead = usage?.input_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage?.input_tokens_details?.cache_write_tokens ?? 0;
  const input = (usage?.input_tokens ?? 0) - cacheRead - cacheWrite;
  return {
    stop: isRefusal ? "refusal" : status === "incomplete" ? "cut-off" : "complete",
    text: parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join(""),
    category,
    model,
    usage: { input, cacheWrite, cacheRead, output: usage?.output_tokens ?? 0 },
  };
}
