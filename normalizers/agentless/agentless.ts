import { basename } from "node:path";
import { withoutJsonEnding } from "../../src/io/files.ts";
import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { type Operation, wholeFile } from "../../src/trace/operations.ts";
import { runsByDocument, within } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import { optionalJson, passedOver } from "../log/side-files.ts";
import { textOf } from "../messages/message.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { between } from "../run/fences.ts";
import { blocksIn, editsOf, refusedEdit } from "./blocks.ts";

/** Reads the `output.jsonl` of Agentless's repair step. Its samples are independent, so each is a run of one turn. */
export const agentless: Normalizer = {
  format: "agentless",
  title: "Agentless",
  recognises: ({ head }) =>
    /^\s*\{\s*"instance_id"\s*:\s*"[^"]*",\s*"raw_output"\s*:/.test(head) ||
    (/^\s*\{/.test(head) && hasKey(head, "all_generations")),
  async companions(log) {
    const folder = await log.open(".");
    const names = (folder?.entries ?? []).filter((name) => /_\d+_(processed|normalized)\.jsonl/.test(name));
    return names.map((name) => `${folder?.path}/${name}`);
  },
  async *read(log) {
    const warnings: string[] = [];
    const model = asString((await optionalJson(log, "args.json", warnings)).model) ?? null;
    const header = { source: log.path, format: "agentless", framework: "agentless", model };
    const patches: Map<unknown, string>[] = [];
    yield* runsByDocument(log, async function* ({ value, pointer }) {
      const instance = asObject(value);
      const name = asString(instance.instance_id);
      const attempts = asObjects(instance.traj);
      for (const [sample, reply] of asArray(instance.raw_output).entries()) {
        patches[sample] ??= await patchesOf(log, sample, warnings);
        const finalPatch = patches[sample].get(name) || undefined;
        const builder = new TraceBuilder({
          ...header,
          warnings: warnings.splice(0),
          name: name || undefined,
          finalPatch,
        });
        const prompt = textOf(attempts[sample]?.prompt ?? attempts[0]?.prompt);
        const text = textOf(reply || attempts[sample]?.response);
        builder.context("user", between(prompt, "--- BEGIN ISSUE ---", "--- END ISSUE ---")[0]?.trim() ?? prompt);
        const operations = operationsOf(text, originalsOf(instance, sample), prompt);
        builder.turn(within(pointer, "raw_output", sample), { text, operations });
        yield builder.finish();
      }
    });
  },
};

async function patchesOf(log: Log, sample: number, warnings: string[]): Promise<Map<unknown, string>> {
  const patches = new Map<unknown, string>();
  const file = `${withoutJsonEnding(basename(log.path))}_${sample}_processed.jsonl`;
  for await (const record of (await log.open(file))?.records() ?? []) {
    if ("fault" in record) warnings.push(passedOver(file, record));
    const { instance_id: id, raw_model_patch: patch } = asObject("value" in record && record.value);
    if (typeof patch === "string") patches.set(id, patch);
  }
  return patches;
}

/** Returns the files that a sample edited, as they were before. Version 1.0 edits one file, and 1.5 a list of them. */
function originalsOf({ file_names: names, prev_content: contents }: JsonObject, sample: number): Map<string, string> {
  const ofSample = (all: unknown): unknown[] => [asArray(asArray(all)[0])[sample] ?? []].flat();
  const texts = ofSample(contents);
  const pairs = ofSample(names).map((name, position) => [textOf(name), textOf(texts[position])] as const);
  return new Map(pairs.filter(([name]) => name));
}

function operationsOf(reply: string, originals: Map<string, string>, prompt: string): Operation[] {
  const blocks = blocksIn(reply);
  const applied = [...originals].flatMap(([path, original]): Operation[] => {
    const own = blocks.filter((block) => block.path === path);
    const edits = editsOf(own, original, prompt);
    const unknown: Operation = { kind: "opaque", path, reason: "the reply's edit is not in SEARCH/REPLACE blocks" };
    return [{ kind: "sight", path, window: wholeFile(original) }, ...(edits.length > 0 ? edits : [unknown])];
  });
  const others = blocks.filter(({ path }) => path && !originals.has(path));
  return [...applied, ...others.map((block) => refusedEdit(block, "Agentless applied nothing to this file"))];
}
