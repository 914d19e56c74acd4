import { CannotFollow, limited, MAX_TEXT } from "../limits.ts";

export type Callable = (args: Value[], named: Map<string, Value>) => Value;

/** Stands for anything that has attributes, such as a module, file, path, pattern or match. */
export class PythonObject {
  readonly #members: Map<string, Value>;
  /** This is what `str()` gives. */
  readonly text: string | undefined;
  readonly items: (() => Value[]) | undefined;

  constructor(members: Record<string, Value>, { text, items }: { text?: string; items?: () => Value[] } = {}) {
    this.#members = new Map(Object.entries(members));
    [this.text, this.items] = [text, items];
  }

  get(name: string): Value {
    return this.#members.get(name);
  }
}

/** Undefined is a value that is not known, such as the result of a library's function. Tuples are lists. */
export type Value =
  string | number | boolean | null | undefined | Value[] | Map<Value, Value> | PythonObject | Callable;

/** Stands for a Python exception, or `SystemExit`. */
export class Raised extends Error {}

export const unsupported = (what: string): CannotFollow => new CannotFollow(`it uses ${what}, which is not followed`);
const unknownValue = (): CannotFollow => unsupported("a value from a library");

export function text(value: Value): string {
  if (typeof value !== "string") throw unknownValue();
  return value;
}

export function integer(value: Value): number {
  if (typeof value !== "number" && typeof value !== "boolean") throw unknownValue();
  return Number(value);
}

export function shown(value: Value): string | undefined {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (typeof value === "boolean" || value === null) return value === null ? "None" : value ? "True" : "False";
  return value instanceof PythonObject ? value.text : undefined;
}

export function isTrue(value: Value): boolean {
  if (value === undefined) throw unknownValue();
  return Array.isArray(value) ? value.length > 0 : value instanceof Map ? value.size > 0 : Boolean(value);
}

export function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === "string") return [...value];
  if (value instanceof Map) return [...value.keys()];
  if (value instanceof PythonObject && value.items) return value.items();
  throw unknownValue();
}

export function equals(a: Value, b: Value): boolean {
  if (a === undefined || b === undefined) throw unknownValue();
  return Array.isArray(a) && Array.isArray(b)
    ? a.length === b.length && a.every((item, at) => equals(item, b[at]))
    : a === b;
}

export function place(index: Value, length: number): number {
  const at = integer(index) < 0 ? integer(index) + length : integer(index);
  if (at < 0 || at >= length) throw new Raised("IndexError");
  return at;
}

export function operate(operator: string, a: Value, b: Value): Value {
  if (a === undefined || b === undefined) return undefined;
  if (operator === "is" || operator === "==") return equals(a, b);
  if (operator === "is not" || operator === "!=") return !equals(a, b);
  if (operator === "not in") return !operate("in", a, b);
  if (operator === "in")
    return typeof b === "string" ? b.includes(text(a)) : itemsOf(b).some((item) => equals(item, a));
  if (operator === "/" && a instanceof PythonObject)
    return (a.get("joinpath") as Callable | undefined)?.([b], new Map());
  if (typeof a === "number" && typeof b === "number") {
    const results = {
      "+": a + b,
      "-": a - b,
      "*": a * b,
      "//": Math.floor(a / b),
      "%": ((a % b) + b) % b,
      "<": a < b,
      "<=": a <= b,
      ">": a > b,
      ">=": a >= b,
    };
    return results[operator as keyof typeof results];
  }
  if (operator === "+" && typeof a === "string") return limited(a + text(b));
  if (operator === "+" && Array.isArray(a) && a.length < MAX_TEXT) return a.concat(itemsOf(b));
  if (operator === "*" && typeof a === "number") return operate("*", b, a);
  if (operator === "*" && typeof a === "string") return limited(a.repeat(Math.max(integer(b), 0)));
  const values = Array.isArray(b) ? [...b] : [b];
  if (operator !== "%" || typeof a !== "string" || /%[^sd%]/.test(a)) return undefined;
  return a.replace(/%./g, (mark) => (mark === "%%" ? "%" : text(shown(values.shift()))));
}
