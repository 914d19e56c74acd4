import { diffArrays } from "diff";
import type { History } from "../../history/history.ts";
import { editLines, isEdit, type Operation } from "../../trace/operations.ts";
import { isSourcePath, repositoryPath } from "../../trace/paths.ts";
import type { Call, Trace, Turn } from "../../trace/trace.ts";
import type { Step, TurnView, Typed, WriteView } from "./view.ts";

const MAX_GIST = 160;
const MAX_DIFF_EDITS = 500;
const VERBS: Record<string, string> = { sight: "view", put: "write", undo: "undo", delete: "delete", move: "move" };

/** Shortens a tool's output or a harness's message. Such text makes up most of a log's size. */
export type Abridge = (text: string) => string;

/** Keeps the start and the end of a long text, and says how much is left out. */
export function abridged(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const note = `[… ${text.length - limit} characters are left out here; the log has them …]`;
  return `${text.slice(0, limit / 2)}\n${note}\n${text.slice(-limit / 2)}`;
}

export function turnViews(trace: Trace, history: History, abridge: Abridge): TurnView[] {
  const writes = new Map<number, WriteView[]>();
  for (const { turn, path, outcome, reason, added, removed } of history.writes) {
    const ofTurn = writes.get(turn) ?? [];
    ofTurn.push({ path, outcome, reason, isSource: isSourcePath(path), added: added.length, removed: removed.length });
    writes.set(turn, ofTurn);
  }
  return trace.turns.map((turn) => ({
    index: turn.index,
    role: turn.role,
    place: [turn.pointer.file, turn.pointer.line && `line ${turn.pointer.line}`, turn.pointer.path]
      .filter(Boolean)
      .join(", "),
    context: turn.context
      .filter(({ text }) => text.trim() !== trace.task.trim())
      .map(({ from, text }) => ({ from, text: abridge(text) })),
    text: turn.text,
    reasoning: turn.reasoning,
    plan: turn.plan,
    handoffs: turn.handoffs,
    steps: stepsOf(turn, trace.root, abridge),
    answer: { writes: writes.get(turn.index) ?? [] },
  }));
}

function stepsOf({ calls, operations }: Turn, root: string | null, abridge: Abridge): Step[] {
  const step = (call: Call | undefined, position: number | undefined): Step => {
    const own = [...operations.entries()].filter(([, operation]) => operation.call === position);
    const typed = own.flatMap(([item, operation]) => typedBy(operation, item, root));
    const input = typeof call?.input === "string" ? call.input : JSON.stringify(call?.input, null, 2);
    return {
      tool: call?.name ?? "change",
      gist: own[0] ? gistOf(own[0][1], root).slice(0, MAX_GIST) : "",
      input: typed.length === 0 && input ? abridge(input) : null,
      typed,
      output: call?.result ? abridge(call.result) : null,
      failed: Boolean(call?.isError) || typed.some(({ refused }) => refused),
    };
  };
  const uncalled = step(undefined, undefined);
  return [...calls.map(step), ...(uncalled.typed.length > 0 ? [uncalled] : [])];
}

function gistOf(operation: Operation, root: string | null): string {
  if (operation.kind === "shell") return `$ ${operation.command.trim().split("\n", 1)[0]}`;
  const path = operation.path ? repositoryPath(operation.path, root) : "a file";
  return `${VERBS[operation.kind] ?? "edit"} ${path}`;
}

function typedBy(operation: Operation, item: number, root: string | null): Typed[] {
  if (operation.kind === "shell")
    return [{ item, path: null, text: operation.command, signs: null, refused: operation.refused ?? null }];
  if (!isEdit(operation)) return [];
  const { before, after } = editLines(operation);
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFF_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return [
    {
      item,
      path: repositoryPath(operation.path, root),
      text: parts.flatMap(({ value }) => value).join("\n"),
      signs: parts
        .map(({ value, added, removed }) => (added ? "+" : removed ? "-" : " ").repeat(value.length))
        .join(""),
      refused: operation.refused ?? null,
    },
  ];
}
