import { useLayoutEffect, useState } from "preact/hooks";
import type { Decision } from "../../../review/decision.ts";
import { fieldsOf } from "../../../store/label.ts";
import type { CaseView } from "../view.ts";
import { request } from "./source.ts";

// Review's requests wait in one queue that outlives the case on screen. So no key is dropped while a case opens, a
// decision builds on the reply to the one before, and a refusal is shown wherever the annotator has gone by then.

/** A decision may depend on the label, which is known only when its turn comes. */
export type Deciding = Decision | ((fields: ReturnType<typeof fieldsOf>) => Decision);
export type Decide = (decision: Deciding) => void;

/** A job with no decision opens its case. */
interface Job {
  id: string;
  deciding?: Deciding;
  /** This is the log that was on screen, if the case had opened. */
  log?: string;
  draft?: Draft;
}

/** A note that is being typed, with the saved text that it started from. */
interface Draft {
  id: string;
  text: string;
  base: string;
}

const TYPING_PAUSE_MS = 400;
const TAB = String(Math.random());
const queue: Job[] = [];
const listeners = new Set<() => void>();
let sent = 0;
let pause: ReturnType<typeof setTimeout> | undefined;

const state = {
  /** This is the case that was opened last, or why it could not be. */
  opened: null as { id: string; view: CaseView | Error } | null,
  draft: null as Draft | null,
  refusals: [] as { id: string; message: string }[],
  outcome: "",
  /** This counts the decisions that the server has answered. */
  answered: 0,
};

export function useDecisions(): typeof state & { isSaving: boolean } {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const listener = (): void => setCount((count) => count + 1);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return { ...state, isSaving: pause !== undefined || queue.some(({ deciding }) => deciding) };
}

function update(changes: Partial<typeof state> = {}): void {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

function viewOf(id: string): CaseView | undefined {
  const { opened } = state;
  return opened?.id === id && !(opened.view instanceof Error) ? opened.view : undefined;
}

export function openCase(id: string): void {
  if (state.opened?.id !== id) saveNote();
  enqueue({ id });
}

export function decide(id: string, deciding: Deciding): void {
  saveNote();
  enqueue({ id, deciding, log: viewOf(id)?.log });
}

export function typeNote(id: string, text: string): void {
  if (state.draft?.id !== id) saveNote();
  clearTimeout(pause);
  pause = setTimeout(saveNote, TYPING_PAUSE_MS);
  if (state.draft?.id === id) state.draft.text = text;
  else state.draft = { id, text, base: viewOf(id)?.label?.note ?? "" };
  update();
}

export function saveNote(): void {
  const { draft } = state;
  if (pause === undefined || !draft) return;
  clearTimeout(pause);
  pause = undefined;
  const deciding: Deciding = ({ note: saved = "" }) => {
    // The note was changed elsewhere meanwhile, or was not yet on screen. Neither text may be lost.
    if (saved !== draft.base && saved !== "") {
      draft.text = `${saved}\n${(draft.text.startsWith(draft.base) ? draft.text.slice(draft.base.length) : draft.text).trimStart()}`;
      state.refusals.push({ id: draft.id, message: "The note was also changed elsewhere. Both texts are kept in it." });
    }
    draft.base = draft.text.trim();
    return { kind: "note", note: draft.text };
  };
  enqueue({ id: draft.id, draft, deciding, log: viewOf(draft.id)?.log });
}

export function dismissRefusals(): void {
  update({ refusals: [] });
}

function enqueue(job: Job): void {
  // A case that was only passed through need not be opened.
  if (!job.deciding && queue.length > 1 && !queue.at(-1)?.deciding) queue.pop();
  if (queue.push(job) === 1) void work();
  update();
}

async function work(): Promise<void> {
  for (let job = queue[0]; job; queue.shift(), job = queue[0], update()) {
    if (job.deciding) await save(job);
    else await load(job.id);
  }
}

async function load(id: string): Promise<void> {
  const view = await request<CaseView>(addressOf(id)).catch((error: Error) => viewOf(id) ?? error);
  if (state.opened?.id !== id) state.outcome = "";
  show(id, view);
}

function show(id: string, view: CaseView | Error): void {
  state.opened = { id, view };
  const isSettled = pause === undefined && !queue.slice(1).some(({ deciding }) => deciding);
  const { draft } = state;
  if (
    isSettled &&
    draft?.id === id &&
    draft.text.trim() === draft.base &&
    draft.base !== (viewOf(id)?.label?.note ?? "")
  )
    state.draft = null;
}

async function save(job: Job, isRetry = false): Promise<void> {
  const { id, draft } = job;
  const base = draft?.base ?? "";
  const decision = decisionOf(job);
  try {
    show(id, await post(id, decision));
    state.outcome = { undo: "Undone.", redo: "Redone." }[decision.kind as string] ?? "Saved.";
  } catch (error) {
    if (draft) draft.base = base;
    await load(id);
    const isNote = decision.kind === "note";
    if (isNote && !isRetry && (viewOf(id)?.label?.note ?? "") !== (decision.was ?? "")) return save(job, true);
    const what = isNote ? `Your note “${decision.note}”` : `Your ${decision.kind.replace("-", " ")}`;
    state.refusals.push({ id, message: `${what} was not saved: ${(error as Error).message}` });
    state.outcome = "Not saved.";
  }
  state.answered += 1;
}

function decisionOf({ id, deciding, log }: Job): Decision {
  const view = viewOf(id);
  const fields = fieldsOf(view?.label);
  const decision = typeof deciding === "function" ? deciding(fields) : (deciding as Decision);
  const { kind } = decision;
  const was = kind === "undo" || kind === "redo" ? view?.steps?.[kind] : fields[kind];
  return { ...decision, log: log ?? view?.log, was: was ?? null, tab: TAB, count: ++sent };
}

/** With `keepalive`, the request outlives the page. */
function post(id: string, decision: Decision): Promise<CaseView> {
  return request(addressOf(id), { method: "POST", body: JSON.stringify(decision), keepalive: true });
}

function addressOf(id: string): string {
  return `/case?${new URLSearchParams({ id })}`;
}

// A page that is closing cannot wait for replies, so it sends at once all that is still waiting.
for (const event of ["beforeunload", "pagehide"]) {
  addEventListener(event, () => {
    saveNote();
    for (const job of queue.splice(1)) if (job.deciding) post(job.id, decisionOf(job)).catch(() => {});
  });
}
