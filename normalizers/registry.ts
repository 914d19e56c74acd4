import type { DeclaredTool } from "../src/io/declared-tool.ts";
import { describeError, SageError } from "../src/io/errors.ts";
import { requireText } from "../src/io/text.ts";
import type { Trace } from "../src/trace/trace.ts";
import { agentless } from "./agentless/agentless.ts";
import { aiderChat } from "./aider/chat-history.ts";
import { aiderLlmHistory } from "./aider/llm-history.ts";
import { antigravity } from "./antigravity/antigravity.ts";
import { atif } from "./atif/atif.ts";
import { isUnread, omissions, showsResponse } from "./audit.ts";
import { autocoderover } from "./autocoderover/autocoderover.ts";
import { autogen } from "./autogen/autogen.ts";
import { canonical } from "./canonical/canonical.ts";
import { chatdev } from "./chatdev/chatdev.ts";
import { claudeCode } from "./claude-code/claude-code.ts";
import { cline } from "./cline/cline.ts";
import { codexExec } from "./codex/exec-stream.ts";
import { codexRollout } from "./codex/rollout.ts";
import { copilotChat } from "./copilot/chat.ts";
import { copilotCli } from "./copilot/events.ts";
import { crewai } from "./crewai/crewai.ts";
import { cursor } from "./cursor/cursor.ts";
import { droid } from "./droid/droid.ts";
import { barePatch, finalOnly } from "./final-only/final-only.ts";
import { geminiCli } from "./gemini-cli/gemini-cli.ts";
import { inspect } from "./inspect/inspect.ts";
import { kiro } from "./kiro/kiro.ts";
import { langgraph } from "./langgraph/langgraph.ts";
import { holdsData, opensAsData } from "./log/documents.ts";
import { OpenLog } from "./log/log.ts";
import { anthropicMessages, openaiChat, openaiResponses } from "./messages/lists.ts";
import { metagpt } from "./metagpt/metagpt.ts";
import { miniSweAgent } from "./mini-swe-agent/mini-swe-agent.ts";
import type { Log, Normalizer } from "./normalizer.ts";
import { openCode } from "./opencode/opencode.ts";
import { openHandsCompletions } from "./openhands/completions.ts";
import { openHands } from "./openhands/openhands.ts";
import { otel } from "./otel/otel.ts";
import { pi } from "./pi/pi.ts";
import { qwenCode } from "./qwen-code/qwen-code.ts";
import { recording } from "./recording/recording.ts";
import { respellWindowsCommands } from "./run/windows.ts";
import { susvibes } from "./susvibes/susvibes.ts";
import { sweAgent } from "./swe-agent/swe-agent.ts";
import { understandTools } from "./tools/understand.ts";
import { traeAgent } from "./trae-agent/trae-agent.ts";

/** The first format that recognises a log reads it, so particular formats come before the general ones that they resemble. */
const BUILT_IN: Normalizer[] = [
  canonical,
  recording,
  atif,
  inspect,
  otel,
  agentless,
  autocoderover,
  chatdev,
  metagpt,
  aiderChat,
  aiderLlmHistory,
  codexRollout,
  codexExec,
  openCode,
  copilotCli,
  copilotChat,
  cursor,
  qwenCode,
  pi,
  droid,
  kiro,
  antigravity,
  claudeCode,
  geminiCli,
  cline,
  miniSweAgent,
  sweAgent,
  traeAgent,
  openHands,
  openHandsCompletions,
  susvibes,
  crewai,
  autogen,
  langgraph,
  openaiResponses,
  anthropicMessages,
  openaiChat,
  finalOnly,
  barePatch,
];

const custom: Normalizer[] = [];

/** Adds a format of your own, which is tried before those of sage. Returns a function that takes it away again. */
export function registerNormalizer(normalizer: Normalizer): () => void {
  const { format, title, recognises, read } = normalizer;
  if (!format || !title || typeof recognises !== "function" || typeof read !== "function") {
    throw new SageError("a normalizer needs a format, a title, recognises() and read(); see docs/logs.md");
  }
  if (normalizers().some((other) => other.format === format)) {
    throw new SageError(`there is a format "${format}" already; give yours another name`);
  }
  custom.unshift(normalizer);
  return () => {
    if (custom.includes(normalizer)) custom.splice(custom.indexOf(normalizer), 1);
  };
}

/** Returns the normalizers that users have added. */
export function registered(): readonly Normalizer[] {
  return custom;
}

export function normalizers(): Normalizer[] {
  return [...custom, ...BUILT_IN];
}

export function normalizerNamed(format: string): Normalizer {
  const named = normalizers().find((normalizer) => normalizer.format === format);
  if (named) return named;
  const names = [...new Set(normalizers().map((normalizer) => normalizer.format))].sort();
  throw new SageError(`there is no log format "${format}"; use one of ${names.join(", ")}`);
}

function normalizerFor(log: Log): Normalizer | undefined {
  return normalizers().find((normalizer) => normalizer.recognises(log));
}

/** Finds the normalizer for a log. JSON that is not recognised by its first 64 KB is tried again with a longer head. */
export async function recognise(log: Log): Promise<Normalizer | undefined> {
  const normalizer = normalizerFor(log);
  if ((normalizer && !normalizer.onlyNamed) || !(log instanceof OpenLog) || !opensAsData(log.head)) return normalizer;
  const longer = await log.withLongHead();
  return longer ? normalizerFor(longer) : normalizer;
}

/** Yields every run in a log. Runs are numbered only where there are several. */
export async function* readRuns(log: Log, format?: string, tools?: readonly DeclaredTool[]): AsyncGenerator<Trace> {
  const normalizer = format ? forced(log, format) : await recognise(log);
  if (!normalizer) throw await notUnderstood(log);
  let held: Trace | undefined;
  let count = 0;
  try {
    for await (const trace of normalizer.read(log)) {
      if (held) yield { ...held, run: count };
      understandTools(trace, tools);
      if (normalizer !== canonical && normalizer !== recording) respellWindowsCommands(trace);
      held = trace;
      count += 1;
    }
  } catch (error) {
    if (held) yield { ...held, run: count };
    if (error instanceof SageError) throw error;
    const message = `${log.path}: could not be read as ${normalizer.format} (${describeError(error)})`;
    throw new SageError(message, { cause: error });
  }
  const text = (log instanceof OpenLog && count <= 1 ? await log.withLongHead() : undefined)?.head ?? log.head;
  const isOwn = normalizer === canonical || custom.includes(normalizer);
  if (!held || (count === 1 && ((format && held.turns.length === 0) || (!isOwn && isUnread(held, text))))) {
    if (!format && showsResponse(text))
      throw new SageError(
        `${log.path}: not a log that sage knows. It resembles ${normalizer.format}, but none of its responses could be read; see docs/logs.md`,
      );
    const remedy = format ? `check that it is in the format "${format}"` : "check that the agent started";
    throw new SageError(`${log.path}: holds no run; ${remedy}`);
  }
  // A database's text holds other sessions, and rows that were deleted.
  if (count === 1 && !isOwn && !text.startsWith("SQLite")) held.warnings.push(...omissions(held, text));
  const other = format ? await recognise(log) : undefined;
  if (other && other.format !== format && !custom.includes(normalizer))
    held.warnings.push(`the log was read as ${format}, but looks like ${other.format}; leave out --format`);
  yield count > 1 ? { ...held, run: count } : held;
}

/** One name may cover several kinds of log, so the one that recognises this log comes first. */
function forced(log: Log, format: string): Normalizer {
  const fitting = normalizers().find((normalizer) => normalizer.format === format && normalizer.recognises(log));
  return fitting ?? normalizerNamed(format);
}

async function notUnderstood(log: Log): Promise<SageError> {
  if (!log.entries && !log.head.trim()) return new SageError(`${log.path}: the file is empty; export it again`);
  requireText(log.head, log.path);
  if (/\.[ct]sv$/i.test(log.path))
    return new SageError(`${log.path}: a table is no log; give it with --verdicts or --tasks, beside the logs`);
  if (opensAsData(log.head) && !(await holdsData(log))) {
    const fault = await log.json().then(() => undefined, describeError);
    if (fault) return new SageError(fault);
  }
  const titles = normalizers().map(({ title }) => title);
  return new SageError(
    `${log.path}: not a log that sage knows. sage reads: ${titles.join(", ")}. --format names one outright; see docs/logs.md`,
  );
}
