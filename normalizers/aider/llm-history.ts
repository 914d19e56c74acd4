import { say, TraceBuilder } from "../../src/trace/builder.ts";
import { type Edit, wholeFile } from "../../src/trace/operations.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { type Block, readEdits } from "./edit-blocks.ts";
import { AiderFiles } from "./matching.ts";
import { addBlock, failedBlocks, withoutThinking } from "./reply.ts";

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
  const request = exchange?.prompt.findLast(({ role }) => role === "USER");
  return request?.text.replace(REMINDER, "").trim() ?? "";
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
  const asked = prompt.map(({ role, text }) => (role === "ASSISTANT" ? "" : text)).join("");
  const isWhole = /\*file listing\*|entire content of the updated file/.test(asked);
  const text = withoutThinking(turn, reply?.text ?? "");
  if (/^Act as an expert (architect|code analyst)/.test(rules)) {
    turn.role = rules.includes("architect") ? "architect" : null;
    say(turn, "text", text.trim());
    return;
  }
  const { words, blocks } = readEdits(text, [...files.texts.keys()], isWhole);
  say(turn, "text", words);
  const failed = failedBlocks(blocks, nextRequest);
  const isAskedAgain = nextRequest.startsWith("I added these files to the chat");
  for (const block of blocks) {
    const applied = isAskedAgain || failed.has(block) ? undefined : applyToFirstFit(block, files);
    const refused = isAskedAgain ? "Aider added files to the chat and asked again" : "the block failed to match";
    addBlock(turn, applied?.block ?? block, applied ? { edits: applied.edits } : { refused });
  }
}

/** Aider tries a search on the other files in the chat too. */
function applyToFirstFit(block: Block, files: AiderFiles): { block: Block; edits: Edit[] } | undefined {
  const searches = block.format === "diff" && block.before?.some((line) => line.trim());
  for (const path of [block.path, ...(searches ? files.texts.keys() : [])]) {
    const edits = files.apply({ ...block, path }, false);
    if (edits) return { block: { ...block, path }, edits };
  }
  return undefined;
}
