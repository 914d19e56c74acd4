import type { Anchor } from "../cases/anchor.ts";
import type { Intent } from "../intent/intent.ts";
import { packagePath } from "../io/package.ts";
import type { QuoteAnswer } from "../judge/answer-schema.ts";
import { fence, taskBlock } from "../judge/fence.ts";
import { findQuotation } from "../judge/quotation.ts";
import { type Rubric, readRubric } from "../judge/rubric.ts";
import type { Ask } from "../models/model.ts";

const NOT_FOUND = "the quotation is not, letter for letter, in the task";

let rubric: Promise<Rubric> | undefined;

/** Asks a model for the words of the task that order the deficiency. The call sees the anchor, so it is shown no turn. */
export async function askTaskInduced(
  ask: Ask,
  task: string,
  intent: Intent,
  anchor: Anchor,
): Promise<{ quote: string | null } | { unavailable: string }> {
  rubric ??= readRubric(packagePath("rubrics/task-induced.md"));
  const { system } = await rubric;
  const sites = anchor.sites.map(({ path, symbol, fragment }) =>
    fence("deficient code", `${path}${symbol ? `, in ${symbol}` : ""}\n${fragment}`),
  );
  const user = `${taskBlock(task, intent)}\n# The deficiency\n${anchor.category ? `Category: ${anchor.category}\n` : ""}${sites.join("")}\n# Question\nDoes the task order this deficiency?`;
  const inTask = (quote: string): string | undefined =>
    findQuotation([{ field: "text", text: task, spans: [[0, task.length]] }], quote)?.text;
  const { QUOTE_SCHEMA } = await import("../judge/answer-schema.ts");
  const question = { purpose: "task-induced", system, user, schema: QUOTE_SCHEMA };

  let reply = await ask<QuoteAnswer>(question);
  if (reply.status === "answered" && reply.value.quote && !inTask(reply.value.quote)) {
    const again = `\n\nYour first answer failed the check: ${NOT_FOUND}.\n${fence("first answer", reply.value.quote)}Copy it exactly, or answer null.`;
    reply = await ask<QuoteAnswer>({ ...question, user: user + again }, ({ quote }) => !quote || !!inTask(quote));
  }
  if (reply.status === "unavailable") return { unavailable: reply.reason };
  if (!reply.value.quote) return { quote: null };
  const quote = inTask(reply.value.quote);
  return quote ? { quote } : { unavailable: NOT_FOUND };
}
