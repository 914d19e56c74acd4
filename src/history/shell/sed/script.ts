import { CannotFollow } from "../limits.ts";
import { posixRegex } from "../regex.ts";

/**
 * An address is a line number, the last line, a pattern (null for the one used last), every `step`th line, or `more`
 * lines on.
 */
export type Address = number | "$" | { regex: RegExp | null } | { first: number; step: number } | { more: number };

export interface SedCommand {
  name: string;
  from?: Address;
  to?: Address;
  negated: boolean;
  /** This is the text, label or file name that follows it, or the replacement of `s` and `y`. */
  text: string;
  pattern: string;
  regex: RegExp | null;
  flags: string;
  /** This is the place of the command that `{`, `b`, `t` and `T` go to. */
  jump: number;
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", f: "\f", v: "\v", a: "\x07" };
const unreadable = (): CannotFollow => new CannotFollow("its sed script is not followed");

export function unescapeSed(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{1,2}|o[0-7]{1,3}|d\d{1,3}|.)/gs, (_, code: string) => {
    if (code.length === 1) return ESCAPES[code] ?? code;
    return String.fromCharCode(Number.parseInt(code.slice(1), code[0] === "x" ? 16 : code[0] === "o" ? 8 : 10));
  });
}

class Reader {
  readonly #source: string;
  readonly #isExtended: boolean;
  #at = 0;

  constructor(source: string, isExtended: boolean) {
    this.#source = source;
    this.#isExtended = isExtended;
  }

  take(pattern: RegExp): string {
    const sticky = new RegExp(pattern.source, "ys");
    sticky.lastIndex = this.#at;
    const text = sticky.exec(this.#source)?.[0] ?? "";
    this.#at += text.length;
    return text;
  }

  /** Reads the text up to a delimiter. In a pattern, a bracket expression may hold the delimiter. */
  delimited(delimiter: string, isPattern: boolean): string {
    let text = "";
    for (;;) {
      const part = this.take(isPattern ? /\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]|\\.|[^\n]/ : /\\.|[^\n]/);
      if (part === delimiter) return text;
      if (!part) throw unreadable();
      text += part === `\\${delimiter}` && (isPattern || delimiter !== "&") ? delimiter : part;
    }
  }

  regex(pattern: string, flags: string): RegExp | null {
    return pattern ? posixRegex(pattern, this.#isExtended, flags.toLowerCase()) : null;
  }

  address(): Address | undefined {
    const numbers = this.take(/\d+~\d+|\+?\d+|\$/);
    if (numbers === "$") return numbers;
    if (numbers.startsWith("+")) return { more: Number(numbers) };
    const [first = 0, step] = numbers.split("~").map(Number);
    if (numbers) return step ? { first, step } : first;
    const delimiter = this.take(/\/|\\./).at(-1);
    return delimiter ? { regex: this.regex(this.delimited(delimiter, true), this.take(/[IM]*/)) } : undefined;
  }

  /** Reads the text of `a`, `i` or `c`. The character just after the backslash is taken as it stands. */
  text(): string {
    this.take(/[ \t]*/);
    const lead = this.take(/\\.?/);
    const rest = this.take(/(?:\\.|[^\n\\])*\\?/);
    if (!lead && !rest) throw unreadable();
    if (lead === "\\") return "";
    return unescapeSed(`${lead.slice(1).replace("\n", "")}${rest.replace(/(?<!\\)((?:\\\\)*)\\$/, "$1")}\n`);
  }
}

/** Reads a script as GNU sed does. */
export function parseSed(source: string, isExtended: boolean): SedCommand[] {
  const reader = new Reader(source, isExtended);
  const commands: SedCommand[] = [];
  const open: SedCommand[] = [];
  for (;;) {
    reader.take(/(?:[\s;]|#[^\n]*)*/);
    const from = reader.address();
    const to = reader.take(/[ \t]*,[ \t]*/) ? (reader.address() ?? 0) : undefined;
    const negated = reader.take(/[ \t!]*/).includes("!");
    const name = reader.take(/./);
    if (!name && from === undefined) break;
    if (to === 0 || (from === 0 && !(typeof to === "object" && "regex" in to))) throw unreadable();
    const command: SedCommand = { name, from, to, negated, text: "", pattern: "", regex: null, flags: "", jump: 0 };
    commands.push(command);
    if (name === "{") open.push(command);
    else if (name === "}" && open.length > 0) (open.pop() as SedCommand).jump = commands.length;
    else readArguments(reader, command);
  }
  if (open.length > 0) throw unreadable();
  for (const command of commands.filter(({ name }) => "btT".includes(name))) {
    command.jump = command.text
      ? commands.findIndex(({ name, text }) => name === ":" && text === command.text)
      : commands.length;
    if (command.jump < 0) throw unreadable();
  }
  return commands;
}

function readArguments(reader: Reader, command: SedCommand): void {
  const { name } = command;
  if (/^[aic]$/.test(name)) command.text = reader.text();
  else if (/^[:btT]$/.test(name)) command.text = reader.take(/[ \t]*[^\s;}]*/).trim();
  else if (name === "r") command.text = reader.take(/[^\n]*/).trimStart();
  else if (name === "s" || name === "y") {
    const delimiter = reader.take(/./);
    command.pattern = reader.delimited(delimiter, name === "s");
    command.text = reader.delimited(delimiter, false);
    command.flags = reader.take(/[gpiImM\d]*/);
    if (name === "s") command.regex = reader.regex(command.pattern, command.flags);
  } else if (!/^[dDpPnNgGhHxqQz=]$/.test(name)) throw unreadable();
  if (!/^[aic:r]$/.test(name) && reader.take(/[ \t]*[^\s;}#]/)) throw unreadable();
}
