import { isObject } from "../io/json.ts";
import { maskSecrets } from "../text/secrets.ts";
import { isEdit } from "../trace/operations.ts";
import type { Call, Turn } from "../trace/trace.ts";
import { fence } from "./fence.ts";

/** The characters kept from the start and the end of a text that is not the agent's. */
const KEEP = { output: [400, 200], editEcho: [120, 0], harness: [400, 200] } as const;
/** A text shorter than this is sent as it is, because a note that refers to it would save nothing. */
const WORTH_A_POINTER = 60;

/** Writes out turns, in order. A block depends only on its turn and earlier ones, so a prefix never changes. */
export class Transcript {
  readonly #firstSaid = new Map<string, number>();

  add(turn: Turn): string {
    const words = (kind: string, text: string): string => {
      if (!text.trim()) return "";
      const earlier = this.#firstSaid.get(text);
      if (earlier !== undefined && text.length >= WORTH_A_POINTER) return `(${kind}: the same as in turn ${earlier})\n`;
      this.#firstSaid.set(text, turn.index);
      return fence(kind, text);
    };
    const said = [turn.reasoning, turn.text, turn.plan, ...turn.handoffs.map(({ text }) => text)].join("\n");
    const parts = [
      `\n# Turn ${turn.index}\n`,
      turn.role || turn.agent !== "main"
        ? fence("speaker", [...new Set([turn.agent, turn.role])].join(" ").trim())
        : "",
      ...turn.context.map(({ from, text }) => fence(`from ${from}`, from === "user" ? text : clip(text, KEEP.harness))),
      words("agent's thought", turn.reasoning),
      words("agent's message", turn.text),
      words("agent's plan", turn.plan),
      ...turn.handoffs.map(({ text }) => words("agent's handoff", text)),
      ...turn.calls.map((call, place) => callText(call, place, turn, said)),
    ];
    return parts.join("");
  }
}

function callText({ name, input, result }: Call, place: number, turn: Turn, said: string): string {
  const operations = turn.operations.filter(({ call }) => call === place);
  const prose = stringsIn(input).filter((text) => /\S\s+\S/.test(text));
  // A tool for thinking or planning only repeats words that are already in the block, so its name is enough.
  if (operations.length === 0 && prose.length > 0 && prose.every((text) => said.includes(text.trim())))
    return fence("tool call", name);
  const edits = operations.filter(isEdit);
  const keep = edits.length > 0 && edits.every(({ refused }) => !refused) ? KEEP.editEcho : KEEP.output;
  return (
    fence("tool call", `${name}\n${inputText(input, said)}`.trimEnd()) +
    (result?.trim() ? fence("tool output", clip(result, keep)) : "")
  );
}

/** Texts are written raw, not as JSON, so that a comment in them can be copied as it stands. */
function inputText(input: unknown, said: string): string {
  if (typeof input === "string") return input.length >= WORTH_A_POINTER && said.includes(input) ? "(as above)" : input;
  if (Array.isArray(input) && input.some((item) => typeof item !== "number"))
    return input.map((item) => inputText(item, said)).join("\n");
  if (!isObject(input)) return JSON.stringify(input) ?? "";
  return Object.entries(input)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([field, value]) => {
      const text = inputText(value, said);
      return `${field}:${text.includes("\n") ? "\n" : " "}${text}`;
    })
    .join("\n");
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function clip(whole: string, [head, tail]: readonly [number, number]): string {
  // Masking comes first, since half of a secret no longer looks like one.
  const text = maskSecrets(whole);
  const left = text.length - head - tail;
  if (left < WORTH_A_POINTER) return text;
  return `${text.slice(0, head)}\n[${left} characters left out]\n${text.slice(head + left)}`.trimEnd();
}
