/** A passage is a stretch of a chat history with one speaker: the user, Aider or the model. */
export interface Passage {
  from: "user" | "aider" | "model";
  text: string;
  line: number;
}

const SESSION_START = /^# aider chat started at /;

/** Splits a chat history into sessions, and each into passages. */
export function* sessionsIn(history: string): Generator<Passage[]> {
  const lines = history.split(/\r?\n/);
  // Aider ends its own and the user's lines in two spaces, which tells them from a model's quotes and headings.
  const hasBreaks = lines.some((line) => /^(>|####) .* {2}$/.test(line));
  let passages: Passage[] = [];
  const add = (from: Passage["from"], text: string, at: number): void => {
    const last = passages.at(-1);
    if (last?.from === from && !(from === "user" && lines[at - 1] === "")) last.text += `\n${text}`;
    else if (from !== "model" || text.trim()) passages.push({ from, text, line: at + 1 });
  };
  let isFenced = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const inReply = passages.at(-1)?.from === "model";
    const isMarked = hasBreaks ? line.endsWith("  ") : !isFenced;
    const mayStart = !inReply || (isMarked && lines[at - 1] === "");
    if (SESSION_START.test(line)) {
      yield passages;
      [passages, isFenced] = [[], false];
    } else if (/^####( |$)/.test(line) && mayStart && isMarked) add("user", line.slice(5).trimEnd(), at);
    else if (/^>( |$)/.test(line) && mayStart && (isMarked || lines[at - 1] !== "" || passages.length === 0)) {
      const end = hasBreaks && !isMarked ? endOfOutput(lines, at) : at;
      const quoted = lines.slice(at, end + 1).join("\n");
      add("aider", quoted.slice(2).replace(/ {2}$/, ""), at);
      at = end;
    } else {
      add("model", line, at);
      if (line.startsWith("```")) isFenced = !isFenced;
    }
  }
  yield passages;
}

/** Newer versions mark only the first line of a long message, and end only its last in two spaces. */
function endOfOutput(lines: readonly string[], start: number): number {
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] as string;
    if (/^(> Tokens: |#### .* {2}$)/.test(line) || SESSION_START.test(line)) break;
    if (at === start + 1 && line.startsWith("> ")) break;
    if (/\S {2}$/.test(line) && /^(>|####|$)/.test(lines[at + 1] ?? "")) return at;
  }
  return start;
}
