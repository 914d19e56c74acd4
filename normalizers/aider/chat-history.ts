import { join } from "node:path";
import { say, TraceBuilder } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import { isSamePath } from "../../src/trace/paths.ts";
import type { Trace, Turn } from "../../src/trace/trace.ts";
import type { Normalizer } from "../normalizer.ts";
import { type Block, readEdits } from "./edit-blocks.ts";
import { AiderFiles } from "./matching.ts";
import { addBlock, failedBlocks, withoutThinking } from "./reply.ts";
import { type Passage, sessionsIn } from "./transcript.ts";

const BANNER = /^(?:Main model|Models?): (\S+?),?(?: (?:with|using) (\S+) edit format|$| )/;
const NEW_FILE =
  /^Creating empty file (.+)|^Allow creation of new file (.+)\? y|^(.+)\nCreate new file\?.* y(?:es)?$|^Create new file (.+)\?.* y/gm;

export const aiderChat: Normalizer = {
  format: "aider",
  title: "Aider chat history",
  programs: ["aider"],
  places: ({ option, root }) => [option("--chat-history-file") ?? join(root, ".aider.chat.history.md")],
  recognises: ({ head }) =>
    /^\s*# aider chat started at /.test(head) ||
    (head.includes("# aider chat") &&
      /^# aider chat started at \d/m.test(head) &&
      /^> (Aider v\d|(Main model|Models?): )/m.test(head)),
  async *read(log) {
    const header = { source: log.path, format: "aider", framework: "aider" };
    // Each session is a run: between two of them anything may have happened, a fresh checkout included.
    for (const passages of sessionsIn(await log.text())) {
      if (passages.some(({ from }) => from === "model")) yield new Chat(header).read(passages);
    }
  },
};

class Chat extends TraceBuilder {
  readonly #files = new AiderFiles();
  readonly #inChat = new Set<string>();
  /** `#created` lists the files that Aider created empty, and `#empty` those that have not been written since. */
  readonly #created: string[] = [];
  readonly #empty = new Set<string>();
  /** Each commit's hash maps to one path for each write in it, so that undoing the commit can undo every write. */
  readonly #commits = new Map<string, string[]>();
  #uncommitted: string[] = [];
  #format = "diff";

  read(passages: Passage[]): Trace {
    let written: string[] = [];
    let isAsked = false;
    for (const [at, { from, text, line }] of passages.entries()) {
      if (from === "user") {
        const words = text.replace(/^\/(ask|code|architect) /, "");
        if (words !== this.trace.task.trim() && words.trim() !== this.trace.task)
          this.context(words.startsWith("/") ? "harness" : "user", words);
        isAsked = true;
      } else if (from === "aider") {
        this.#follow(text, line, written.splice(0));
        this.context("harness", text);
      } else {
        const role = this.#format === "architect" ? (isAsked ? "architect" : "editor") : null;
        const next = passages[at + 1];
        const report = next && (next.from === "aider" ? next.text : "");
        written = this.#reply(this.turn({ line }, { role }), text, report);
        isAsked = false;
      }
    }
    return this.finish();
  }

  /** Reads a reply and returns the path of each write. `report` is what Aider said next, if the log goes on. */
  #reply(turn: Turn, text: string, report: string | undefined): string[] {
    const said = report ?? "";
    this.#noteNewFiles(said);
    const applied = Array.from(said.matchAll(/^Applied edit to (.+)/gm), ([, path = ""]) => path.trim());
    const isWhole = applied.length > 0;
    const { words, blocks } = readEdits(withoutThinking(turn, text), isWhole ? applied : [...this.#inChat], isWhole);
    say(turn, "text", words);
    const failed = failedBlocks(blocks, said);
    // A reply that fails in part is not announced, though the blocks that match are saved.
    const isSaved =
      isWhole ||
      /were applied successfully|some hunks did apply/.test(said) ||
      (failed.size > 0 && /hunk failed/.test(said));
    for (const block of blocks) {
      const path = isWhole && !failed.has(block) ? savedAs(block, blocks, applied) : block.path;
      if (report === undefined) addBlock(turn, block, { unknown: "the log ends before Aider reports on this edit" });
      else if (failed.has(block)) addBlock(turn, block, { refused: "the block failed to match" });
      else if (!isSaved || !path || said.includes(`Skipping edits to ${block.path}\n`))
        addBlock(turn, block, { refused: "Aider did not apply the edit" });
      else this.#save(turn, { ...block, path });
    }
    const unread = applied.filter((name) => !turn.operations.some((one) => one.kind !== "shell" && one.path === name));
    const reason = "Aider applied an edit that is in no form that sage reads";
    for (const path of unread) turn.operations.push({ kind: "opaque", path, reason });
    const done = turn.operations.filter((one) => !("refused" in one && one.refused));
    return done.flatMap((one) => (one.kind === "shell" ? [] : (one.path ?? [])));
  }

  #save(turn: Turn, block: Block): void {
    const isNew = this.#empty.delete(block.path);
    let edits = this.#files.apply(block, isNew);
    if (!edits) {
      // Aider found a match, so something that the log does not show has changed the file.
      this.#files.texts.delete(block.path);
      edits = this.#files.apply(block, false) ?? [];
    }
    addBlock(turn, block, { edits });
  }

  #noteNewFiles(said: string): void {
    for (const [, ...names] of said.matchAll(NEW_FILE)) {
      const path = names.find(Boolean)?.trim() ?? "";
      this.#created.push(path.replaceAll("\\", "/"));
      if (!this.#files.texts.has(path)) this.#empty.add(path);
    }
  }

  /** Follows what Aider says of its model, its files, the commands that it runs and its commits. */
  #follow(said: string, firstLine: number, written: string[]): void {
    const { trace } = this;
    const add = (operation: Operation): unknown => trace.turns.at(-1)?.operations.push(operation);
    if (trace.turns.length === 0) this.#noteNewFiles(said);
    let latest: string[] = [];
    const lines = said.split("\n");
    for (const [at, line] of lines.entries()) {
      const [, model, format] = BANNER.exec(line) ?? [];
      trace.model ??= model ?? null;
      this.#format = format ?? this.#format;
      const added =
        /^Added (.+) to the chat/.exec(line)?.[1] ?? (/^Add .*to the chat\?.* y(es)?$/.test(line) && lines[at - 1]);
      if (added && !added.startsWith("/")) this.#inChat.add(added);
      if (/^(Applied edit to|The LLM did not conform)/.test(line)) this.#uncommitted.push(...written.splice(0));
      const [, verb, sha = ""] = /^(Commit|Removed:) ([\da-f]{7,40})\b/.exec(line) ?? [];
      if (verb === "Commit") {
        const isOwn = this.#uncommitted.length > 0 || latest.length > 0 || this.#isFirstCommit(lines[at - 1] ?? "");
        if (!isOwn)
          this.#changedOutside(firstLine + at, `commit ${sha} holds changes that no edit in this session made`);
        // A second commit that directly follows an edit's commit was made by the linter.
        const linted = this.#uncommitted.length === 0 ? [...new Set(latest)] : [];
        for (const path of linted) add({ kind: "opaque", path, reason: "a linter changed the file" });
        latest = [...this.#uncommitted.splice(0), ...linted];
        for (const path of linted) this.#files.texts.delete(path);
        this.#commits.set(sha, latest);
      } else if (verb) {
        if (!this.#commits.has(sha))
          this.#changedOutside(firstLine + at, `commit ${sha}, which is undone here, is not in this session`);
        for (const path of this.#commits.get(sha) ?? []) {
          add({ kind: "undo", path });
          this.#files.texts.delete(path);
        }
      } else if (line.startsWith("Running ") && /^Run shell commands?\?/m.test(said)) {
        add({ kind: "shell", command: line.slice(8), output: null, persistent: false });
      }
    }
  }

  /** Aider commits a file that it has just made empty before it writes to it. */
  #isFirstCommit(announcement: string): boolean {
    const path = /^Committing (.+) before applying edits/.exec(announcement)?.[1]?.replaceAll("\\", "/");
    if (!path || [...this.#commits.values()].flat().includes(path)) return false;
    return this.#created.some((created) => isSamePath(created, path));
  }

  /** Warns of a change by a person or by another Aider. A change before the first reply is only the starting state. */
  #changedOutside(line: number, what: string): void {
    if (this.trace.turns.length > 0) this.warn(`line ${line}: ${what}; the log does not show its lines`);
  }
}

/** Finds the file that a block was saved to. Aider tries a block on other files too, so its report decides. */
function savedAs({ path, format }: Block, blocks: readonly Block[], applied: readonly string[]): string | undefined {
  if (applied.includes(path)) return path;
  const unclaimed = applied.filter((name) => !blocks.some((block) => block.path === name));
  if (unclaimed.length === 1) return unclaimed[0];
  return format === "diff" && applied.length === 1 ? applied[0] : undefined;
}
