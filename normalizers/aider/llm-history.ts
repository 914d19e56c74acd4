import { say, TraceBuilder } from "../../src/trace/builder.ts";
import { wholeFile } from "../../src/trace/operations.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { readEdits } from "./edit-blocks.ts";
import { AiderFiles } from "./matching.ts";
import { addBlock, failedBlocks, type Outcome, withoutThinking } from "./reply.ts";

const RECORD = /^(TO LLM|LLM RESPONSE) (\d{4}-\S+)$/;
const FILES_MESSAGE = /^(I have \*added these files to the chat|Here (is|are) the current content)/;
const LISTING = /^(\S.*)\n(?:(`{3,4})|<(\w+)>)\n([\s\S]*?)(?:\2(?<=`)|<\/\3>)$/gm;
const REMINDER =
  /\n+(# \*SEARCH\/REPLACE block\* Rules:|# File editing rules:|To suggest changes to a file you MUST return)[\s\S]*/;
const COMPLAINT = /^(# \d+ SEARCH\/REPLACE|UnifiedDiff|I added these files to the chat|# Fix any errors below)/;

interface Exchange {
  prompt: { role: string; text: string }[];
  reply?: { text: string; line: number; time: string };
}

export const aiderLlmHistory: Normalizer = {
  format: "aider-llm-history",
  title: "Aider LLM history",
  recognises: ({ head }) => /^\s*(TO LLM|LLM RESPONSE) \d{4}-\d\d-\d\dT/.test(head),
  async *read(log) {
    const builder = new TraceBuilder({ source: log.path, format: "aider-llm-history", framework: "aider" });
    const exchanges = exchangesIn(await log.text());
    for (const [at, exchange] of exchanges.entries()) {
      if (!exchange.reply?.text.trim()) continue;
      const request = requestOf(exchange);
      builder.context(COMPLAINT.test(request) ? "harness" : "user", request);
      const turn = builder.turn({ line: exchange.reply.line }, timed(exchange.reply.time));
      readReply(turn, exchange, requestOf(exchanges[at + 1]));
    }
    yield builder.finish();
  },
};

function exchangesIn(history: string): Exchange[] {
  const exchanges: Exchange[] = [];
  let message: { text: string } | undefined;
  for (const [at, line] of history.split(/\r?\n/).entries()) {
    const [, kind, time = ""] = RECORD.exec(line) ?? [];
    const [, role, text = ""] = /^(SYSTEM|USER|ASSISTANT)(?: |$)(.*)/s.exec(line) ?? [];
    if (kind === "TO LLM" || (kind && exchanges.at(-1)?.reply !== undefined) || exchanges.length === 0)
      exchanges.push({ prompt: [] });
    const exchange = exchanges.at(-1) as Exchange;
    if (kind === "LLM RESPONSE") {
      exchange.reply = { text: "", line: at + 1, time };
      message = exchange.reply;
    } else if (role === undefined) message = undefined;
    else if (message) message.text += `${text}\n`;
    else message = exchange.prompt[exchange.prompt.push({ role, text: `${text}\n` }) - 1];
  }
  return exchanges;
}

function requestOf(exchange: Exchange | undefined): string {
  return (
    exchange?.prompt
      .findLast(({ role }) => role === "USER")
      ?.text.replace(REMINDER, "")
      .trim() ?? ""
  );
}

/** The log holds no result of an edit. The prompt has the files, so each block is matched as Aider would. */
function readReply(turn: Turn, { prompt, reply }: Exchange, nextRequest: string): void {
  const files = new AiderFiles();
  for (const { role, text } of prompt) {
    if (role !== "USER" || !FILES_MESSAGE.test(text)) continue;
    for (const [, path = "", , , content = ""] of text.matchAll(LISTING)) files.texts.set(path, content);
  }
  for (const [path, text] of files.texts) turn.operations.push({ kind: "sight", path, window: wholeFile(text) });

  const rules = prompt[0]?.text ?? "";
  const isWhole = /\*file listing\*|entire content of the updated file/.test(
    prompt.map(({ role, text }) => (role === "ASSISTANT" ? "" : text)).join(""),
  );
  const text = withoutThinking(turn, reply?.text ?? "");
  if (/^Act as an expert (architect|code analyst)/.test(rules)) {
    turn.role = rules.includes("architect") ? "architect" : null;
    say(turn, "text", text.trim());
    return;
  }
  const { words, blocks } = readEdits(text, [...files.texts.keys()], isWhole);
  say(turn, "text", words);
  const failed = failedBlocks(blocks, nextRequest);
  for (const block of blocks) {
    if (nextRequest.startsWith("I added these files to the chat")) {
      addBlock(turn, block, { refused: "Aider added files to the chat and asked again" });
      continue;
    }
    const searches = block.before?.some((line) => line.trim());
    const paths = failed.has(block)
      ? []
      : [block.path, ...(searches && block.format === "diff" ? files.texts.keys() : [])];
    let outcome: Outcome = { refused: "the block failed to match" };
    let saved = block;
    for (const path of paths) {
      const edits = files.apply({ ...block, path }, false);
      if (!edits) continue;
      [outcome, saved] = [{ edits }, { ...block, path }];
      break;
    }
    addBlock(turn, saved, outcome);
  }
}
