import { basename } from "node:path";
import { asObject, asString, isObject, type JsonObject } from "../../src/io/json.ts";
import { diffEdits, parseDiff } from "../../src/syntax/diff.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import { isSourcePath } from "../../src/trace/paths.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { type Document, opensAsData, runsByDocument, within } from "../log/documents.ts";
import { statedTask } from "../messages/threads.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { savedPatch } from "../run/saved-patch.ts";
import { stringArgument } from "../tools/tool.ts";

const PROMPT_FILE = /^(prompt|task|problem_statement)\.(txt|md)$/i;
const PATCH_FILE = /\.(diff|patch)(\.gz|\.zst)?$/i;
const DIFF = /^(?:diff --git |--- [^\n]*\n\+\+\+ )/m;

/** Reads a prompt with a patch or with final files, as JSON or as a folder that holds just the two. */
export const finalOnly: Normalizer = {
  format: "final-only",
  title: "a prompt with a patch or a final file",
  recognises({ head, entries }) {
    if (entries) return productIn(entries) !== undefined;
    const hasProduct =
      /"(patch|model_patch|diff)"\s*:\s*"(\\n)*(diff --git|--- )|"files"\s*:\s*\{\s*"[^"]+\.\w+"\s*:\s*"/.test(head);
    return opensAsData(head) && /"prompt"\s*:\s*"/.test(head) && hasProduct;
  },
  read: readFinal,
};

/** Most logs have a patch beside them, which would count the run twice, so a bare patch is a run only when named. */
export const barePatch: Normalizer = {
  format: "final-only",
  title: "a bare patch or SWE-bench predictions",
  onlyNamed: true,
  recognises: ({ head }) =>
    opensAsData(head)
      ? /"model_patch"\s*:/.test(head)
      : DIFF.test(head) && /^\s*(diff |--- |From \w{40} |commit \w{40}|Index: )/.test(head),
  read: readFinal,
};

function productIn(entries: readonly string[]): string | undefined {
  const names = entries.filter((name) => !/case\.json$|^\./.test(name));
  const product = names.find((name) => PATCH_FILE.test(name) || isSourcePath(name));
  return names.length === 2 && names.some((name) => PROMPT_FILE.test(name)) ? product : undefined;
}

async function* readFinal(log: Log): AsyncGenerator<Trace> {
  const file = log.entries ? productIn(log.entries) : undefined;
  const product = log.entries ? file && (await log.open(file)) : log;
  if (!product) return;
  if (log.entries || !opensAsData(log.head)) {
    const promptName = (await log.open("."))?.entries?.find((name) => PROMPT_FILE.test(name));
    const prompt = promptName && (await (await log.open(promptName))?.text());
    const text = await product.text();
    const isPatch = PATCH_FILE.test(product.path) || barePatch.recognises(product);
    const made = isPatch ? { patch: savedPatch(text) } : { files: { [basename(product.path)]: text } };
    yield traceOf(log, { prompt, ...made }, { ...(file && { file }), line: 1 });
    return;
  }
  yield* runsByDocument(log, (document) => tracesIn(log, document));
}

/** Predictions come a line each, as a list, or keyed by their instance. */
function tracesIn(log: Log, { value, pointer }: Document): Trace[] {
  const isRecord = (item: unknown): item is JsonObject =>
    isObject(item) && ["patch", "model_patch", "diff", "files"].some((key) => key in item);
  if (isRecord(value)) return [traceOf(log, value, pointer)];
  return Object.entries(Array.isArray(value) ? value : asObject(value))
    .filter(([, item]) => isRecord(item))
    .map(([key, item]) => traceOf(log, asObject(item), within(pointer, key)));
}

function traceOf(log: Log, record: JsonObject, pointer: Pointer): Trace {
  // Beside the agent's `model_patch`, `patch` is a benchmark's reference fix.
  const patch = "model_patch" in record ? asString(record.model_patch) : stringArgument(record, "patch", "diff");
  const builder = new TraceBuilder({
    source: log.path,
    format: "final-only",
    model: stringArgument(record, "model", "model_name_or_path") ?? null,
    task: statedTask(record),
    finalOnly: true,
    name: stringArgument(record, "instance_id", "id") || undefined,
    ...(patch && { finalPatch: patch }),
  });
  const files = Object.entries(asObject(record.files)).flatMap(([path, text]): Operation[] =>
    typeof text === "string" && path ? [{ kind: "put", path, text }] : [],
  );
  const operations = [...parseDiff(patch ?? "").flatMap(diffEdits), ...files];
  if (operations.length === 0) builder.warn("the patch changes no text file");
  builder.turn(pointer, { text: stringArgument(record, "response", "completion") ?? "", operations });
  return builder.finish();
}
