import { say } from "../../src/trace/builder.ts";
import type { Edit } from "../../src/trace/operations.ts";
import type { Turn } from "../../src/trace/trace.ts";
import type { Block } from "./edit-blocks.ts";
import { AiderFiles } from "./matching.ts";

const THINKING = /<(thinking-content-\w+|think)>([\s\S]*?)<\/\1>/g;
const FAILED_SEARCH =
  /failed to exactly match lines in .*\n<{5,9} SEARCH\n([\s\S]*?)^={5,9}\n([\s\S]*?)^>{5,9} REPLACE/gm;
const FAILED_HUNK = /^UnifiedDiff\w+: hunk failed to apply![\s\S]*?^```\n([\s\S]*?)^```/gm;
const CALL_NAMES = { diff: "search_replace_block", udiff: "diff_hunk", whole: "whole_file" };

/** Moves a reply's reasoning to its turn, and gives the rest. */
export function withoutThinking(turn: Turn, reply: string): string {
  for (const [, , thought] of reply.matchAll(THINKING)) say(turn, "reasoning", thought?.trim());
  return reply.replace(THINKING, "");
}

const withoutWhitespace = (text: string | undefined): string => (text ?? "").replace(/\s+/g, "");

/** Finds the blocks that Aider quotes in its report of a failure. Of two that are alike, the later one failed. */
export function failedBlocks(blocks: readonly Block[], complaint: string): Set<Block> {
  const failed = new Set<Block>();
  for (const [, before, after] of [...complaint.matchAll(FAILED_SEARCH), ...complaint.matchAll(FAILED_HUNK)]) {
    const isQuoted = (block: Block): boolean =>
      !failed.has(block) &&
      withoutWhitespace(block.before?.join("")) === withoutWhitespace(before) &&
      (after === undefined || withoutWhitespace(block.after.join("")) === withoutWhitespace(after));
    const block = blocks.findLast(isQuoted);
    if (block) failed.add(block);
  }
  return failed;
}

export type Outcome = { edits: Edit[] } | { refused: string } | { unknown: string };

/** Aider has no tool calls. Each block becomes one, so that code is kept apart from the model's words. */
export function addBlock(turn: Turn, block: Block, outcome: Outcome): void {
  const { format, path, before, after } = block;
  const input = before
    ? { path, search: before.join("\n"), replace: after.join("\n") }
    : { path, content: after.join("\n") };
  const call = turn.calls.length;
  const result = "edits" in outcome ? `Applied edit to ${path}` : "refused" in outcome ? outcome.refused : null;
  turn.calls.push({ name: CALL_NAMES[format], input, result, ...("refused" in outcome && { isError: true }) });
  if (!path) return;
  if ("unknown" in outcome) turn.operations.push({ kind: "opaque", path, reason: outcome.unknown, call });
  else {
    const edits = "edits" in outcome ? outcome.edits : (new AiderFiles().apply(block, false) ?? []);
    for (const edit of edits) turn.operations.push({ ...edit, call, ...("refused" in outcome && outcome) });
  }
}
