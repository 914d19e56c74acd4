import type { Prompt } from "../models/model.ts";

/** The task and the turns so far, as blocks of a prompt that are kept within the model's context window. */
export class Prefix {
  readonly #task: string;
  readonly #room: number;
  readonly #turns: { index: number; block: string }[] = [];
  #length = 0;
  #lastDropped = 0;
  #lastSent = 0;

  /** `room` is in bytes, for the task and the turns together. */
  constructor(task: string, room: number) {
    this.#task = task;
    this.#room = room - Buffer.byteLength(task);
  }

  add(index: number, block: string): void {
    this.#turns.push({ index, block });
    this.#length += Buffer.byteLength(block);
    if (this.#length <= this.#room) return;
    // Dropping a turn invalidates the vendor's whole cache, so half of the room is freed at once.
    while (this.#length > this.#room / 2 && this.#turns.length > 1) {
      const [dropped] = this.#turns.splice(0, 1);
      this.#length -= Buffer.byteLength(dropped?.block ?? "");
      this.#lastDropped = dropped?.index ?? 0;
    }
  }

  /** The blocks up to the newest turn, or undefined if the task and that turn alone do not fit. */
  send(): Pick<Prompt, "blocks" | "marks"> | undefined {
    if (this.#length > this.#room) return undefined;
    const gap = this.#lastDropped > 0 ? [`\n(Turns 1 to ${this.#lastDropped} are left out, for lack of room.)\n`] : [];
    const blocks = [this.#task, ...gap, ...this.#turns.map(({ block }) => block)];
    const before = this.#turns.findIndex(({ index }) => index === this.#lastSent);
    this.#lastSent = this.#turns.at(-1)?.index ?? 0;
    // OpenAI reads the cache only at a mark, and Anthropic only near one, so the last request's end is marked again.
    return { blocks, marks: [before < 0 ? 0 : 1 + gap.length + before, blocks.length - 1] };
  }
}
