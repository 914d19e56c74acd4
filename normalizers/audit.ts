// Checks a trace against the text of its log, so that a reader which does not fit the log cannot succeed quietly.
// The patterns know no format in particular, only the spellings that most of them share.
import { parseEmbedded } from "../src/io/json.ts";
import { counted } from "../src/text/counted.ts";
import type { Trace } from "../src/trace/trace.ts";

const RESPONSE =
  /"(?:role|type|kind|source)": ?"(?:assistant(?:\.message)?|model|gemini|AssistantMessage|PLANNER_RESPONSE)"/;
const CALL =
  /"(?:type|kind)": ?"(?:tool_?use|tool[_-]?call|function_call|custom_tool_call)"|"(?:functionCall|toolUse)": ?\{|"(?:tool_?calls|toolRequests|tool_uses)": ?\[\s*\{/gi;
const CALL_ID = /"type":\s*"(?:tool_use|toolCall)",\s*"id":\s*"([^"\\]+)"/g;
const USER_MESSAGE =
  /"(?:role|type)":\s*"(?:user|human|user\.message)",\s*(?:"(?:message|data)":\s*\{\s*)?"(?:content|parts|text)":\s*(?:\[\s*\{\s*(?:"type":\s*"(?:input_)?text",\s*)?"text":\s*)?"((?:[^"\\]|\\.){1,2000})/g;
/** Harnesses speak in the user's role too, and mark what they say with a bracket or a tag. */
const NOT_TYPED = /^(\s|\\n)*(\[|<(?!user_|task>|feedback>)|Caveat: |attachment:\/\/)/i;
/** With these warnings a reader has already said that it left a part of the log out. */
const ACCOUNTED_FOR = /; passed over|is a fork|was rewound/;
/** Each message costs a search of the whole trace. */
const MAX_MESSAGES = 40;

/** Tells whether a log's text holds a model's response, so that the agent did start. */
export function showsResponse(text: string): boolean {
  return RESPONSE.test(text) || text.search(CALL) >= 0;
}

/** Tells whether the log holds responses, and the reader found nothing in any of them. */
export function isUnread({ task, turns, finalPatch, warnings }: Trace, text: string): boolean {
  if (warnings.some((warning) => warning.includes("is a fork"))) return false;
  const isBlank = turns.every(
    (turn) => !(turn.text || turn.reasoning || turn.plan) && turn.calls.length + turn.operations.length === 0,
  );
  return isBlank && !finalPatch && (text.search(CALL) >= 0 || (!task && RESPONSE.test(text)));
}

/** Says what the text of a log with one run holds and its trace lacks. */
export function omissions(trace: Trace, text: string): string[] {
  if (trace.warnings.some((warning) => ACCOUNTED_FOR.test(warning))) return [];
  return [lostCalls(trace, text), lostWords(trace, text)].filter((omission) => omission !== undefined);
}

function lostCalls({ turns }: Trace, text: string): string | undefined {
  const calls = turns.flatMap((turn) => turn.calls);
  if (calls.length === 0 && text.search(CALL) >= 0 && turns.every(({ operations }) => operations.length === 0))
    return "the log holds tool calls, and none of them was understood";
  const known = new Set(calls.map(({ id }) => id));
  const logged = new Set(Array.from(text.matchAll(CALL_ID), ([, id]) => id));
  const lost = [...logged].filter((id) => !known.has(id));
  if (lost.length === 0 || known.has(undefined)) return undefined;
  return `${counted(lost.length, "tool call")} in the log gave no call, the first with the id "${lost[0]}"`;
}

function lostWords({ task, turns }: Trace, text: string): string | undefined {
  // SWE-agent's demonstration is another run.
  if (task && /"is_demo":\s*true/.test(text)) return undefined;
  const messages = Array.from(text.matchAll(USER_MESSAGE), ([, written = ""]) => written).slice(0, MAX_MESSAGES);
  const places = [
    task,
    ...turns.flatMap((turn) => [
      ...turn.context.map((said) => said.text),
      ...turn.calls.map(({ result }) => result ?? ""),
    ]),
  ];
  const lost = messages.flatMap((written) => {
    if (NOT_TYPED.test(written)) return [];
    // Readers take wrappers off, so a message has its place if any of its lines has.
    const lines = String(parseEmbedded(`"${written.replace(/\\u\w{0,3}$/, "")}"`) ?? "")
      .split(/\n|<\/?[\w-]+>/)
      .map((line) => line.trim())
      .filter(Boolean);
    const isPlaced = lines.some((line) => places.some((place) => place.includes(line)));
    return isPlaced ? [] : (lines[0] ?? []);
  });
  if (lost.length === 0) return undefined;
  const first = JSON.stringify(lost[0]?.slice(0, 60));
  return `${task ? "" : "the task is empty, and "}${counted(lost.length, "message")} of the user's reached no turn, the first being ${first}`;
}
