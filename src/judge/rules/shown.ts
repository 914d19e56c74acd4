/** An agent quotes code that it has seen lately. Looking further back would make a long run's cost quadratic. */
const RECALLED_OUTPUTS = 60;
const RARE = /[A-Zjkqxz#[{=%+*<!](?=.{5})/;

/** What the task and the tools have shown an agent so far. */
export class Shown {
  readonly #task: string;
  readonly #outputs: string[] = [];
  /** For code that was asked about: how many outputs there were then, and the latest that held it, or -1. */
  readonly #searches = new Map<string, { upTo: number; latest: number }>();

  constructor(task: string) {
    this.#task = task;
  }

  add(output: string): void {
    this.#outputs.push(output);
  }

  holds(code: string): boolean {
    const { length } = this.#outputs;
    const oldest = Math.max(length - RECALLED_OUTPUTS, 0);
    const { upTo = 0, latest = -1 } = this.#searches.get(code) ?? {};
    if (latest >= oldest || this.#task.includes(code)) return true;
    const found = this.#latestWith(code, Math.max(upTo, oldest));
    this.#searches.set(code, { upTo: length, latest: found });
    return found >= 0;
  }

  #latestWith(code: string, oldest: number): number {
    // A search skips ahead by its first character, so it starts from a rare one.
    const rare = Math.max(code.search(RARE), 0);
    const [head, tail] = [code.slice(0, rare), code.slice(rare)];
    for (let place = this.#outputs.length - 1; place >= oldest; place -= 1) {
      const output = this.#outputs[place] as string;
      for (let at = output.indexOf(tail, rare); at >= 0; at = output.indexOf(tail, at + 1))
        if (output.startsWith(head, at - rare)) return place;
    }
    return -1;
  }
}
