import type { Turn } from "../../src/trace/trace.ts";

interface Draft {
  name: string;
  turn: Turn;
  text?: string;
  /** The path is known only if the log says where the file was saved. */
  path?: string;
}

/** MetaGPT saves these documents beside the code. They are read as plans, not as writes. */
const DOCUMENTS = /^(docs|resources|test_outputs)\/|^requirements\.txt$/;

/** MetaGPT takes a reply's first fence as the file. */
export function firstFence(reply: string): string | undefined {
  const start = reply.indexOf("\n", reply.indexOf("```"));
  const end = reply.indexOf("```", start);
  return reply.includes("```") && start !== -1 && end !== -1 ? reply.slice(start + 1, end) : undefined;
}

/** Collects the files that replies wrote. A log file omits the replies, so a text is known only once a prompt quotes it. */
export class Drafts {
  readonly #all: Draft[] = [];
  readonly #latest = new Map<string, Draft>();

  add(name: string, turn: Turn, text?: string): void {
    const draft = { name, turn, text, path: this.#latest.get(name)?.path };
    this.#all.push(draft);
    this.#latest.set(name, draft);
  }

  /** Drops the draft of a call that failed, and returns whether there was one. */
  forget(turn: Turn | undefined): boolean {
    return turn !== undefined && this.#all.at(-1)?.turn === turn && this.#all.pop() !== undefined;
  }

  quotedIn(prompt: string): void {
    for (const draft of this.#latest.values()) draft.text ??= quotation(prompt, draft.name);
  }

  saved(path: string, turn: Turn | undefined): void {
    if (DOCUMENTS.test(path)) return;
    const names = [...this.#latest.keys()].filter((name) => `/${path}`.endsWith(`/${name}`));
    const name = names.sort((a, b) => b.length - a.length)[0];
    if (name === undefined && turn) this.add(path, turn);
    for (const draft of this.#all) if (draft.name === (name ?? path)) draft.path ??= path;
  }

  write(): void {
    for (const { name, turn, text, path = name } of this.#all) {
      const reason = "MetaGPT logs no reply, and no later prompt quotes this version of the file";
      turn.operations.push(text === undefined ? { kind: "opaque", path, reason } : { kind: "put", path, text });
    }
  }
}

function quotation(prompt: string, name: string): string | undefined {
  const openings: [opening: string, kept: string][] = [
    [`Code to be Reviewed: ${name}\n\`\`\`Code\n`, ""],
    [`## Code: ${name}\n\`\`\`\n`, ""],
    [`----- ${name}\n\`\`\``, ""],
    [`File Name\n${name}\n## Development Code\n\`\`\`python\n`, ""],
    [`File Name\n${name}\n## Test Code\n\`\`\`python\n`, ""],
    [`\`\`\`python\n## ${name}\n`, `## ${name}\n`],
  ];
  for (const [opening, kept] of openings) {
    const start = prompt.indexOf(opening) + opening.length;
    const end = prompt.indexOf("```", start);
    if (start < opening.length || end === -1) continue;
    const text = prompt.slice(start, end);
    // The prompt's own example has the file's name too, and an ellipsis for its code.
    if (!/^\s*(##[^\n]*\n)?\.\.\.\s*$/.test(text))
      return kept + (opening.endsWith("\n") ? text.replace(/\n$/, "") : text);
  }
  return undefined;
}
