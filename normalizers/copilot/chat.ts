import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as unescapePath } from "node:querystring";
import { asArray, asObject, asObjects, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import { repositoryPath } from "../../src/trace/paths.ts";
import type { Call, Pointer, Turn } from "../../src/trace/trace.ts";
import { objectsAt } from "../log/documents.ts";
import { hasKeys } from "../log/heads.ts";
import { plainText, timed } from "../messages/fields.ts";
import type { Normalizer, Surroundings } from "../normalizer.ts";
import { recordsOf } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";
import { stateAfter } from "./chat-journal.ts";
import { readEditorTool } from "./editor-tools.ts";

const FAILURE = /^\s*(String replacement failed|Applying patch failed|The user chose to skip|ERROR\b)/;
const JOURNAL = /^\s*\{"kind": ?0, ?"v": ?\{/;

/** Reads the chats that VS Code keeps or exports. A request is one message of the user's, and all that followed it. */
export const copilotChat: Normalizer = {
  format: "copilot-chat",
  title: "GitHub Copilot in VS Code",
  programs: ["code"],
  places: chatFolders,
  recognises: ({ head }) =>
    hasKeys(head, "requests", "requestId|message") &&
    (JOURNAL.test(head) || (/^\s*\{/.test(head) && hasKeys(head, "responderUsername"))),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "copilot-chat", framework: "copilot" });
    const chat = JOURNAL.test(log.head) ? stateAfter(run.intact(await recordsOf(log))) : asObject(await log.json());
    for (const { value, pointer } of objectsAt(chat.requests, {}, "requests")) readRequest(run, value, pointer);
    run.noteUnseenSubagents(/^runSubagent$/);
    yield run.interpreted({ persistentShell: true });
  },
};

/** VS Code names a workspace's storage by a hash, and says inside which folder it is for. */
function chatFolders({ settings, root }: Surroundings): string[] {
  return ["Code", "Code - Insiders"].flatMap((editor) => {
    const storage = join(settings, editor, "User", "workspaceStorage");
    return (existsSync(storage) ? readdirSync(storage) : []).flatMap((hash) => {
      const file = join(storage, hash, "workspace.json");
      const folder = /"file:\/\/([^"]+)"/.exec(existsSync(file) ? readFileSync(file, "utf8") : "")?.[1];
      const isInside = folder && !/^(\/|\w:)/.test(repositoryPath(`${unescapePath(folder)}/file`, root));
      return isInside ? join(storage, hash, "chatSessions") : [];
    });
  });
}

function readRequest(run: AgentRun, request: JsonObject, pointer: Pointer): void {
  const { trace } = run;
  const parts = asObjects(request.response);
  const { toolCallRounds, toolCallResults } = asObject(asObject(request.result).metadata);
  run.context("user", asString(asObject(request.message).text ?? request.message) ?? "");
  trace.model ??= asString(request.modelId) ?? null;
  const base = parts.map(({ baseUri }) => asString(asObject(baseUri).path)).find(Boolean);
  trace.root ??= base?.replace(/^\/(?=\w:)|(?<=.)\/$/g, "") ?? null;
  const edited = parts.flatMap(({ kind, uri }) =>
    kind === "textEditGroup" ? (asString(asObject(uri).path) ?? []) : [],
  );

  const turns: Turn[] = [];
  for (const { value: round, pointer: place } of objectsAt(
    toolCallRounds,
    pointer,
    "result",
    "metadata",
    "toolCallRounds",
  )) {
    const turn = run.turn(place, timed(round.timestamp ?? request.timestamp));
    turns.push(turn);
    say(turn, "text", asString(round.response));
    say(turn, "reasoning", plainText(asObject(round.thinking).text));
    for (const { id, name, arguments: input } of asObjects(round.toolCalls)) {
      const call = run.call(turn, { id, name, input });
      const result = asObject(toolCallResults)[asWritten(id)];
      const text = renderedText(result);
      if (result) run.answer(call, text, { output: null, isError: FAILURE.test(text) });
      readEditorTool(
        run,
        call,
        edited.some((path) => names(call, path)),
      );
    }
  }
  // A chat that was stopped, or that is in ask or edit mode, may keep only what the screen showed.
  if (turns.length === 0 && parts.length > 0) {
    const shown = (wanted?: string): string =>
      parts.map(({ kind, value }) => (kind === wanted ? plainText(value) : "")).join("");
    turns.push(run.turn(pointer, { text: shown(), reasoning: shown("thinking"), ...timed(request.timestamp) }));
  }
  const writes = turns.flatMap(({ calls }) => calls).filter(({ name }) => /create|replace|edit|patch/.test(name));
  const reason = "the chat holds this edit only as ranges of the editor's buffer";
  for (const path of new Set(edited))
    if (!writes.some((call) => names(call, path))) turns.at(-1)?.operations.push({ kind: "opaque", path, reason });
}

function names({ input }: Call, path: string): boolean {
  return JSON.stringify(input)
    .replaceAll("\\\\", "/")
    .toLowerCase()
    .includes(path.replace(/^\/(?=\w:)/, "").toLowerCase());
}

/** A result is kept as the tree of prompt elements from which its text was made. */
function renderedText(element: unknown, before = ""): string {
  if (typeof element === "string") return before + element;
  const { text, lineBreakBefore, children, node, value, content } = asObject(element);
  if (typeof text === "string")
    return `${before}${lineBreakBefore && /[^\n]$/.test(before.slice(-1)) ? "\n" : ""}${text}`;
  const inner = Array.isArray(element) ? asArray(element) : [children ?? node ?? value ?? content ?? []].flat();
  return inner.reduce<string>((done, child) => renderedText(child, done), before);
}
