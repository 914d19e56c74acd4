import { stripVTControlCharacters } from "node:util";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { markTeamwork, member } from "../messages/team.ts";
import type { Normalizer } from "../normalizer.ts";
import { filesIn, loggedEdit } from "./code.ts";

/** In ChatDev's timestamps the day comes before the month. */
const HEADER = /^\[(\d{4})-(\d\d)-(\d\d) (\d\d:\d\d:\d\d) [A-Z]+\] /;
const REPLY = /^([^:\n]{1,80}): \*\*[^\n]{0,80}<->[^\n]{0,80} on : \w+, turn \d+\*\*\s*/;
/** Logs of July 2023 put this heading on a reply. */
const EARLY_REPLY = /^\[\d+\] AI (?:Assistant|User) \(([^\n)]{1,80})\):\s*/;
const TASK = /^(?:\*\*task_prompt\*\*: |Task prompt:\n)([\s\S]*?)(?:\n\n\*\*project_name|(?![\s\S]))/m;
const WRITING_PHASE = /CODING|MODIFICATION|COMPLET|INTEGRATION/;

interface Entry {
  line: number;
  time: string;
  text: string;
}

/** Reads the log of ChatDev 1.x, which lies beside the software that it made. */
export const chatdev: Normalizer = {
  format: "chatdev",
  title: "ChatDev 1.x",
  recognises: ({ head }) =>
    HEADER.test(head.trimStart()) && /ChatDev Starts|\*\*\[(chatting|RolePlaying)\]\*\*/.test(head),
  async *read(log) {
    const builder = new TraceBuilder({ source: log.path, format: "chatdev", framework: "chatdev" });
    const { trace } = builder;
    // Early logs say only which phase it is. Later ones report each file that they take.
    let isWritingPhase = false;
    let coded: Turn | undefined;
    for (const { line, time, text } of entriesOf(await log.text())) {
      const reply = REPLY.exec(text) ?? EARLY_REPLY.exec(text);
      if (reply) {
        const words = withoutSystemPrompt(text.slice(reply[0].length));
        const turn = builder.turn({ line }, { ...member(reply[1]), time, text: words });
        if (words.includes("```")) coded = turn;
        if (isWritingPhase)
          for (const [path, code] of filesIn(words)) turn.operations.push({ kind: "put", path, text: code });
      } else if (text.startsWith("**[Update Codes]**")) update(coded ?? trace.turns.at(-1), text);
      else if (text.startsWith("PhaseType: ")) isWritingPhase = WRITING_PHASE.test(text);
      else if (text.startsWith("**[Test Reports]**")) builder.context("harness", text);
      else if (text.startsWith("**[User Provided Comments]**")) builder.context("user", text);
      trace.task ||= TASK.exec(text)?.[1]?.trim() ?? "";
      trace.model ??= /ModelType\.(\w+)/.exec(text)?.[1] ?? null;
    }
    yield markTeamwork(builder.finish());
  },
};

function entriesOf(written: string): Entry[] {
  const entries: Entry[] = [];
  for (const [index, text] of stripVTControlCharacters(written).split(/\r?\n/).entries()) {
    const [header, year, day, month, clock] = HEADER.exec(text) ?? [];
    const last = entries.at(-1);
    if (header)
      entries.push({ line: index + 1, time: `${year}-${month}-${day}T${clock}`, text: text.slice(header.length) });
    else if (last) last.text += `\n${text}`;
  }
  return entries;
}

/** A reply is printed after a system prompt in brackets, which quotes the task. */
function withoutSystemPrompt(printed: string): string {
  const end = printed.startsWith("[") ? printed.indexOf("]\n\n", printed.indexOf("\nTo complete the task")) : -1;
  return printed.slice(end + 1).trim();
}

function update(turn: Turn | undefined, record: string): void {
  const path = /^(\S+) updated\.$/m.exec(record)?.[1];
  if (!turn || !path) return;
  const text = filesIn(turn.text).get(path);
  const unknown: Operation = { kind: "opaque", path, reason: "the log does not hold the new code" };
  turn.operations.push(loggedEdit(path, record) ?? (text === undefined ? unknown : { kind: "put", path, text }));
}
