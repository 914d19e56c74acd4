import type { Text } from "../disk.ts";
import { CannotFollow, limited, stepCounter } from "../limits.ts";
import { GAP, isKnown, UNKNOWN_LINE } from "../placeholders.ts";
import { longestMatch } from "../regex.ts";
import { type Address, type SedCommand, unescapeSed } from "./script.ts";

export interface SedSettings {
  isQuiet: boolean;
  separator: string;
  readFile(name: string): Text;
}

const unseen = (): CannotFollow => new CannotFollow("its effect depends on lines that the log had not shown");

/** Makes one pass of a sed script over a text. A pattern is taken not to match a line that is not known. */
export class SedRun {
  /** A pattern was tried on a line that is not known. */
  metUnknownLines = false;
  readonly #commands: readonly SedCommand[];
  readonly #settings: SedSettings;
  readonly #lines: string[];
  readonly #lacksNewline: boolean;
  readonly #out: string[] = [];
  /** These are the open ranges, each with the line on which it opened, and the numbered ones that are over. */
  readonly #open = new Map<SedCommand, number>();
  readonly #closed = new Set<SedCommand>();
  #number = 0;
  #space = "";
  #hold = "";
  #queue: string[] = [];
  #owesNewline = false;
  #lastRegex: RegExp | null = null;
  #replaced = false;

  constructor(commands: readonly SedCommand[], text: string, settings: SedSettings) {
    this.#commands = commands;
    this.#settings = settings;
    this.#lines = text.split(settings.separator);
    this.#lacksNewline = this.#lines.at(-1) !== "";
    if (!this.#lacksNewline) this.#lines.pop();
    for (const command of commands) if (command.from === 0) this.#open.set(command, 0);
  }

  run(): string {
    const step = stepCounter(1_000_000 + this.#lines.length * this.#commands.length * 4);
    let ending = "";
    while (ending !== "q" && ending !== "Q" && (ending === "D" || !this.#isLast)) {
      if (ending !== "D") this.#space = this.#next();
      ending = "";
      for (let at = 0; at < this.#commands.length && !ending; ) {
        step();
        const command = this.#commands[at++] as SedCommand;
        const applies = this.#selects(command) !== command.negated;
        const { name } = command;
        if (name === "{" ? !applies : applies && (name === "b" || name === (this.#replaced ? "t" : "T")))
          at = command.jump;
        else if (applies) ending = this.#execute(command);
        if (applies && (name === "t" || name === "T")) this.#replaced = false;
      }
      if (!this.#settings.isQuiet && !/[dDQ]/.test(ending)) this.#print(this.#space);
      if (ending === "q") this.#emit("");
      if (ending !== "Q") this.#flush();
    }
    return limited(this.#out.join(""));
  }

  get #isLast(): boolean {
    return this.#number >= this.#lines.length;
  }

  #next(): string {
    this.#replaced = false;
    return this.#lines[this.#number++] as string;
  }

  #emit(text: string): void {
    this.#out.push(this.#owesNewline ? this.#settings.separator : "", text);
    this.#owesNewline = false;
  }

  #print(text: string): void {
    const isBare = this.#lacksNewline && this.#isLast;
    this.#emit(isBare ? text : text + this.#settings.separator);
    this.#owesNewline = isBare;
  }

  #flush(): void {
    for (const text of this.#queue.splice(0)) this.#emit(text);
  }

  #regex(regex: RegExp | null): RegExp {
    this.#lastRegex = regex ?? this.#lastRegex;
    if (!this.#lastRegex) throw new CannotFollow("its sed script is not followed");
    return this.#lastRegex;
  }

  #matches(address: Address): boolean {
    if (typeof address === "number") return address === this.#number;
    if (address === "$") return this.#isLast;
    if ("step" in address) return this.#number >= address.first && (this.#number - address.first) % address.step === 0;
    if ("more" in address) return false;
    const regex = this.#regex(address.regex);
    if (isKnown(this.#space) || this.#space.length > 3) return this.#space.search(regex) >= 0;
    this.metUnknownLines = true;
    return false;
  }

  #selects(command: SedCommand): boolean {
    const { from, to } = command;
    if (from === undefined) return true;
    if (to === undefined) return this.#matches(from);
    const isFresh = !this.#open.has(command);
    if (isFresh && typeof from === "number" && (this.#number < from || this.#closed.has(command))) return false;
    if (isFresh && typeof from !== "number" && !this.#matches(from)) return false;
    const opened = this.#open.get(command) ?? this.#number;
    const last = typeof to === "number" ? to : typeof to === "object" && "more" in to ? opened + to.more : undefined;
    const endsAtPattern = typeof to === "object" && "regex" in to;
    if (endsAtPattern && !isFresh && from !== 0 && !isKnown(this.#space) && command.name !== "s") throw unseen();
    const isOver = last === undefined ? !(isFresh && endsAtPattern) && this.#matches(to) : this.#number >= last;
    if (isOver) {
      this.#open.delete(command);
      this.#closed.add(command);
    } else this.#open.set(command, opened);
    if (typeof to !== "number" || this.#number <= to) return true;
    return isFresh && (typeof from !== "number" || from === this.#number);
  }

  /** Gives the way in which the command ends the cycle, or "" to go on. */
  #execute(command: SedCommand): string {
    const { name, text } = command;
    const { separator, isQuiet } = this.#settings;
    if (this.#space.startsWith(GAP) && /[cdiNgGhHx]/.test(name) && command.to !== "$" && !command.negated)
      throw unseen();
    if (name === "s") this.#substitute(command);
    else if (name === "a") this.#queue.push(text);
    else if (name === "i" || (name === "c" && !this.#open.has(command))) this.#emit(text);
    else if (name === "r") {
      const content = this.#settings.readFile(text);
      if (content === null) throw new CannotFollow(`it inserts ${text}, whose content is not in the log`);
      this.#queue.push(content);
    } else if (name === "p") this.#print(this.#space);
    else if (name === "P")
      this.#space.includes("\n") ? this.#emit(`${this.#space.split("\n", 1)[0]}\n`) : this.#print(this.#space);
    else if (name === "=") this.#emit(`${this.#number}\n`);
    else if (name === "z") this.#space = "";
    else if (name === "y") this.#transliterate(command);
    else if (/[gGhHx]/.test(name)) this.#exchange(name);
    else if (name === "n" || name === "N") {
      if (this.#isLast) return "stop";
      if (name === "n" && !isQuiet) this.#print(this.#space);
      this.#flush();
      this.#space = (name === "N" ? this.#space + separator : "") + this.#next();
    } else if (name === "D") {
      const cut = this.#space.indexOf("\n");
      this.#space = this.#space.slice(cut + 1);
      return cut < 0 ? "d" : "D";
    }
    return name === "c" ? "d" : /[dqQ]/.test(name) ? name : "";
  }

  #exchange(name: string): void {
    // GNU sed moves the lack of a last newline along with the text, which is not modelled.
    if (this.#lacksNewline) throw new CannotFollow("it uses sed's hold space on a file with no last newline");
    const [space, hold] = [this.#space, this.#hold];
    if (/[gGx]/.test(name)) this.#space = limited(name === "G" ? `${space}\n${hold}` : hold);
    if (/[hHx]/.test(name)) this.#hold = limited(name === "H" ? `${hold}\n${space}` : space);
  }

  #transliterate({ pattern, text }: SedCommand): void {
    const [from, to] = [[...unescapeSed(pattern)], [...unescapeSed(text)]];
    if (from.length !== to.length || !isKnown(this.#space)) throw unseen();
    this.#space = [...this.#space].map((letter) => to[from.indexOf(letter)] ?? letter).join("");
  }

  #substitute(command: SedCommand): void {
    const regex = this.#regex(command.regex);
    const space = this.#space;
    if (space.length === 3 && !isKnown(space)) {
      const fitsAnyLine = /^\^?(\\?\(?\.\*\\?\)?)?\$?$/.test(command.pattern) && command.pattern !== "^$";
      if (space.startsWith(GAP) || !fitsAnyLine) {
        // A substitution that is aimed at one line changes it, to something that a later view may show.
        if (typeof command.from === "number" && command.to === undefined) this.#space = UNKNOWN_LINE;
        else this.metUnknownLines = true;
        return;
      }
    }
    let skip = Number(/\d+/.exec(command.flags)?.[0] ?? 1) - 1;
    let [result, copied, previousEnd, isChanged] = ["", 0, -1, false];
    for (let match = longestMatch(regex, space, 0); match; ) {
      const end = match.index + match[0].length;
      if (end !== previousEnd && skip-- <= 0) {
        result = limited(result + space.slice(copied, match.index) + fillIn(command.text, match));
        [copied, isChanged] = [end, true];
        if (!command.flags.includes("g")) break;
      }
      previousEnd = end;
      match = longestMatch(regex, space, match[0] ? end : end + 1);
    }
    if (!isChanged) return;
    [this.#space, this.#replaced] = [result + space.slice(copied), true];
    if (command.flags.includes("p")) this.#print(this.#space);
  }
}

function fillIn(replacement: string, match: RegExpExecArray): string {
  let [result, lasting, once] = ["", "E", ""];
  const recase = (text: string, mode: string): string =>
    /u/i.test(mode) ? text.toUpperCase() : /l/i.test(mode) ? text.toLowerCase() : text;
  for (const part of replacement.match(/\\(?:x[\da-fA-F]{1,2}|o[0-7]{1,3}|d\d{1,3}|.)|&|[^\\&]+/gs) ?? []) {
    if (/^\\[ULE]$/.test(part)) lasting = part.slice(1);
    else if (/^\\[ul]$/.test(part)) once = part.slice(1);
    else {
      const group = part === "&" ? 0 : /^\\\d$/.test(part) ? Number(part[1]) : undefined;
      if ((group ?? 0) >= match.length) throw new CannotFollow("its sed script is not followed");
      const text = recase(group === undefined ? unescapeSed(part) : (match[group] ?? ""), lasting);
      result += recase(text.slice(0, 1), once) + text.slice(1);
      if (text) once = "";
    }
  }
  return result;
}
