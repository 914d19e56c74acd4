import { limited } from "../limits.ts";
import { linesOf } from "../placeholders.ts";
import {
  type Callable,
  equals,
  integer,
  isTrue,
  itemsOf,
  place,
  Raised,
  shown,
  text,
  unsupported,
  type Value,
} from "./values.ts";

function strip(self: string, letters: Value, sides: string): string {
  const isCut = (letter = ""): boolean =>
    letter !== "" && (typeof letters === "string" ? letters.includes(letter) : /\s/.test(letter));
  let [from, to] = [0, self.length];
  while (sides.includes("l") && isCut(self[from])) from++;
  while (sides.includes("r") && to > from && isCut(self[to - 1])) to--;
  return self.slice(from, to);
}

function split(self: string, separator: string, most: Value): string[] {
  const parts = self.split(separator);
  const count = typeof most === "number" && most >= 0 ? most : parts.length;
  return count >= parts.length - 1 ? parts : [...parts.slice(0, count), parts.slice(count).join(separator)];
}

function found(at: number): number {
  if (at < 0) throw new Raised("ValueError");
  return at;
}

function search(self: string, [needle, from = 0, to]: Value[], isLast: boolean): number {
  const start = integer(from) < 0 ? Math.max(self.length + integer(from), 0) : integer(from);
  const part = self.slice(start, typeof to === "number" ? to : undefined);
  const at = isLast ? part.lastIndexOf(text(needle)) : part.indexOf(text(needle));
  return at < 0 ? at : at + start;
}

function stringMethods(self: string): Record<string, Callable> {
  const anyOf = (value: Value): string[] => (Array.isArray(value) ? value : [value]).map(text);
  return {
    replace: ([old, typed, most], named) => {
      if (old === "") throw unsupported("a replacement of nothing");
      return limited(split(self, text(old), most ?? named.get("count")).join(text(typed)));
    },
    split: ([separator, most], named) => {
      if (typeof separator === "string") return split(self, separator, most ?? named.get("maxsplit"));
      return most === undefined && named.size === 0 ? self.split(/\s+/).filter(Boolean) : undefined;
    },
    splitlines: ([keeps], named) => {
      if (/[\f\v\r\x85\u2028\u2029]/.test(self)) throw unsupported("unusual line ends");
      return linesOf(self).map((line) =>
        isTrue(keeps ?? named.get("keepends") ?? false) ? line : line.replace(/\n$/, ""),
      );
    },
    partition: ([separator]) => {
      const [before = "", after] = split(self, text(separator), 1);
      return [before, after === undefined ? "" : separator, after ?? ""];
    },
    join: ([items]) => limited(itemsOf(items).map(text).join(self)),
    strip: ([letters]) => strip(self, letters, "lr"),
    lstrip: ([letters]) => strip(self, letters, "l"),
    rstrip: ([letters]) => strip(self, letters, "r"),
    startswith: ([start, from = 0]) => anyOf(start).some((part) => self.startsWith(part, integer(from))),
    endswith: ([end]) => anyOf(end).some((part) => self.endsWith(part)),
    find: (args) => search(self, args, false),
    rfind: (args) => search(self, args, true),
    index: (args) => found(search(self, args, false)),
    rindex: (args) => found(search(self, args, true)),
    count: ([part, ...range]) => (range.length > 0 ? undefined : self.split(text(part)).length - 1),
    lower: () => self.toLowerCase(),
    upper: () => self.toUpperCase(),
    isspace: () => /^\s+$/.test(self),
    format: ([...args], named) =>
      self.replace(/\{\{|\}\}|\{([^{}]*)\}/g, (mark, name?: string) =>
        name === undefined ? mark.slice(1) : text(shown(name ? named.get(name) : args.shift())),
      ),
  };
}

function listMethods(self: Value[]): Record<string, Callable> {
  const indexOf = (value: Value, from: Value = 0): number =>
    found(self.findIndex((item, at) => at >= integer(from) && equals(item, value)));
  const splice = (at: number, count: number, ...items: Value[]): null => self.splice(at, count, ...items) && null;
  return {
    append: ([item]) => splice(self.length, 0, item),
    extend: ([items]) => splice(self.length, 0, ...itemsOf(items)),
    insert: ([at, item]) => splice(integer(at), 0, item),
    remove: ([item]) => splice(indexOf(item), 1),
    pop: ([at = -1]) => self.splice(place(at, self.length), 1)[0],
    index: ([item, from]) => indexOf(item, from),
    copy: () => [...self],
  };
}

/** Gives a method of a string, list or dictionary. */
export function methodOf(self: string | Value[] | Map<Value, Value>, name: string): Callable {
  const methods: Record<string, Callable> =
    self instanceof Map
      ? {
          items: () => [...self],
          keys: () => [...self.keys()],
          values: () => [...self.values()],
          get: ([key, otherwise = null]) => (self.has(key) ? self.get(key) : otherwise),
        }
      : typeof self === "string"
        ? stringMethods(self)
        : listMethods(self);
  if (!Object.hasOwn(methods, name)) throw unsupported(`the method ${name}`);
  return methods[name] as Callable;
}
