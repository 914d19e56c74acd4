import { SageError } from "../../src/io/errors.ts";
import { asArray, asString } from "../../src/io/json.ts";
import { isEdit } from "../../src/trace/operations.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { opensAsData } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import { optionalJson } from "../log/side-files.ts";
import { Conversation } from "../messages/conversation.ts";
import { readMessage } from "../messages/message.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { between } from "../run/fences.ts";
import { savedPatch } from "../run/saved-patch.ts";
import { operationsIn, type Snippet, snippetsIn } from "./edits.ts";

/** Each conversation file repeats the ones before it, so the last file of the first kind found holds the whole run. */
const THREADS = [/^(?:debug_agent_write_patch|conv_patch)_(\d+)\.json/, /^(?:conversation|search)_round_(\d+)\.json/];
const NOT_APPLIED = /^Your (edit|patch) (could not|cannot) be applied/;

/** Reads AutoCodeRover's conversation, or the task's folder that holds it. */
export const autocoderover: Normalizer = {
  format: "autocoderover",
  title: "AutoCodeRover",
  recognises({ head, entries }) {
    if (entries)
      return THREADS.some((pattern) => entries.some((name) => pattern.test(name))) || isSecondVersion(entries);
    const isRover = /search_method_in_class\(|<patched>|You are a software developer maintaining a large project/;
    return (
      /^\s*\[/.test(head) && opensAsData(head) && hasKey(head, "role") && head.includes("<issue>") && isRover.test(head)
    );
  },
  async *read(log) {
    const warnings: string[] = [];
    const { thread, file, selected } = await threadOf(log, warnings);
    const model = asString((await optionalJson(log, "cost.json", warnings)).model) ?? null;
    const name = asString((await optionalJson(log, "meta.json", warnings)).task_id);
    const header = { source: log.path, format: "autocoderover", framework: "autocoderover", model, warnings };
    const conversation = new Conversation({ ...header, name: name || undefined });
    const snippets: Snippet[] = [];
    let attempt: Turn | undefined;
    for (const [position, value] of asArray(await thread.json()).entries()) {
      const message = readMessage(value);
      if (message.role === "user" && conversation.trace.task) conversation.context("harness", message.text);
      else conversation.add(message, { ...(file && { file }), path: `/${position}` });
      const turn = conversation.trace.turns.at(-1);
      if (message.role !== "assistant") {
        for (const snippet of snippetsIn(message.text)) snippets.push(snippet);
        if (attempt === turn && NOT_APPLIED.test(message.text)) refuse(attempt, message.text.split("\n", 1)[0] ?? "");
      } else if (turn && message.text.includes("<patched>")) {
        // Each attempt starts from the untouched repository.
        refuse(attempt, "a later attempt took its place");
        turn.operations = operationsIn(message.text, snippets);
        attempt = turn;
      }
    }
    conversation.trace.task =
      between(conversation.trace.task, "<issue>", "</issue>")[0]?.trim() ?? conversation.trace.task;
    const patch = await (await log.open(selected))?.text().catch(() => undefined);
    if (patch) conversation.trace.finalPatch = savedPatch(patch);
    yield conversation.finish();
  },
};

function refuse(turn: Turn | undefined, reason: string): void {
  for (const operation of turn?.operations ?? []) if (isEdit(operation)) operation.refused ??= reason;
}

/** Version 2 keeps each try at a task in a folder of its own. */
function isSecondVersion(entries: readonly string[]): boolean {
  return ["output_0", "meta.json", "problem_statement.txt"].every((name) => entries.includes(name));
}

async function threadOf(log: Log, warnings: string[]): Promise<{ thread: Log; file?: string; selected: string }> {
  const patchFor = (path: string): string => `extracted_patch_${/_(\d+)\.json[^/]*$/.exec(path)?.[1]}.diff`;
  if (!log.entries) return { thread: log, selected: patchFor(log.path) };
  const choice = asString((await optionalJson(log, "selected_patch.json", warnings)).selected_patch) ?? "";
  const [, chosenFolder, number] = /(output_\d+\/)extracted_patch_(\d+)\.diff$/.exec(choice) ?? [];
  const tries = isSecondVersion(log.entries) ? numbered(log.entries, /^output_(\d+)$/).map((name) => `${name}/`) : [""];
  const candidates = chosenFolder ? [`${chosenFolder}conv_patch_${number}.json`] : [];
  for (const pattern of THREADS) {
    for (const folder of tries.flatMap((name) => [name, `${name}search/`])) {
      const entries = folder ? (await log.open(folder))?.entries : log.entries;
      candidates.push(...numbered(entries ?? [], pattern).map((name) => folder + name));
    }
  }
  for (const file of candidates) {
    const thread = await log.open(file);
    if (thread) return { thread, file, selected: file.replace(/[^/]*$/, "") + patchFor(file) };
  }
  throw new SageError(`${log.path}: holds no conversation; check that AutoCodeRover started`);
}

/** Returns the names that match, from the highest number down. */
function numbered(entries: readonly string[], pattern: RegExp): string[] {
  const numberOf = (name: string): number => Number(pattern.exec(name)?.[1]);
  return entries.filter((name) => pattern.test(name)).sort((a, b) => numberOf(b) - numberOf(a));
}
