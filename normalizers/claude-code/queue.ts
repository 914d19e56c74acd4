import { asObject, type JsonObject } from "../../src/io/json.ts";
import { blocksOf, plainText } from "../messages/fields.ts";
import type { AgentRecord } from "../run/agent-records.ts";

/** Returns what was typed while the agent worked, if this record hands it to the agent. */
export function queuedPrompt({ attachment }: JsonObject): string | undefined {
  const { type, commandMode = "prompt", prompt, isMeta } = asObject(attachment);
  return type === "queued_command" && commandMode === "prompt" && !isMeta ? plainText(prompt) : undefined;
}

/**
 * Some versions log a message that is typed during a turn only as rows of the queue. It reached the agent at the next
 * `remove`, so that row is given the attachment which other versions write.
 */
export function withQueuedPrompts(records: AgentRecord[]): AgentRecord[] {
  let waiting: { text: string; removal?: AgentRecord }[] = [];
  for (const record of records) {
    const { type, operation, content, message, reason } = record.value;
    const text = plainText(content).trim();
    if (operation === "enqueue" && text && !text.startsWith("<task-")) waiting.push({ text });
    else if (operation === "popAll") waiting = waiting.filter(({ removal }) => removal);
    else if (operation === "remove" && (!reason || /absorb|deliver/.test(String(reason)))) {
      for (const entry of waiting) if (!text || text === entry.text) entry.removal ??= record;
    } else if (waiting.length > 0) {
      const blocks = type === "user" ? blocksOf(asObject(message).content) : [];
      const told = queuedPrompt(record.value) ?? plainText(blocks);
      // A slash command is logged in its expanded form.
      const isTold = ({ text }: { text: string }): boolean =>
        told.includes(text.startsWith("/") ? (text.split(/\s/, 1)[0] ?? text) : text);
      const at = waiting.findIndex(isTold);
      if (at >= 0) waiting.splice(at, 1);
    }
  }
  return records.flatMap((record) => [
    record,
    ...waiting
      .filter(({ removal }) => removal === record)
      .map(({ text: prompt }) => ({
        ...record,
        value: { ...record.value, type: "attachment", attachment: { type: "queued_command", prompt } },
      })),
  ]);
}
