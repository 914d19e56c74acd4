import { posix } from "node:path";
import { CannotFollow, limited } from "../limits.ts";
import { isKnown, linesOf, UNKNOWN } from "../placeholders.ts";
import type { Invocation } from "../program.ts";
import { re } from "./re.ts";
import {
  type Callable,
  integer,
  isTrue,
  itemsOf,
  PythonObject,
  Raised,
  shown,
  text,
  unsupported,
  type Value,
} from "./values.ts";

const MAX_RANGE = 1_000_000;

/** Provides the built-in functions and modules that a script may use. Its writes are held here until it ends. */
export class Library {
  /** This holds each written text by the workspace's path, or null for a file that the script removed. */
  readonly written = new Map<string, string | null>();
  readonly read = new Map<string, string>();
  /** These files are open for writing, and so may be half written. */
  readonly unclosed = new Set<string>();
  printed = "";
  readonly #invocation: Invocation;
  readonly #modules: Map<string, PythonObject>;

  constructor(invocation: Invocation, argv: string[]) {
    this.#invocation = invocation;
    const copy: Callable = ([from, to]) => this.#store(to, this.#load(from));
    const remove: Callable = ([path]) => this.#store(path, null);
    const move: Callable = (args, named) => copy(args, named) ?? remove(args, named);
    const exists: Callable = ([path]) => this.#exists(path);
    const join: Callable = (parts) => joinPath(parts);
    const stdout = this.#writer((more) => {
      this.printed += more;
    });
    const stdin = this.#reader(() => text(invocation.input() ?? undefined));
    const modules = {
      re,
      sys: new PythonObject({ argv, stdin, stdout, exit }),
      os: new PythonObject({
        path: new PythonObject({ exists, isfile: exists, join }),
        remove,
        unlink: remove,
        rename: move,
        replace: move,
        chdir: () => fail("os.chdir"),
        system: () => fail("os.system"),
      }),
      pathlib: new PythonObject({ Path: (parts) => this.#path(joinPath(parts)) }),
      shutil: new PythonObject({ copy, copy2: copy, copyfile: copy, move }),
      textwrap: new PythonObject({ dedent: ([value]) => dedent(text(value)) }),
      io: new PythonObject({ open: this.#open }),
    };
    this.#modules = new Map(Object.entries(modules));
  }

  module(name: string): Value {
    const [first = "", ...rest] = name.split(".");
    return rest.reduce<Value>(
      (outer, part) => (outer instanceof PythonObject ? outer.get(part) : undefined),
      this.#modules.get(first),
    );
  }

  builtins(): Map<string, Value> {
    const numbers = (args: Value[]): number[] => (args.length === 1 ? itemsOf(args[0]) : args).map(integer);
    const functions: Record<string, Value> = {
      __name__: "__main__",
      open: this.#open,
      exit,
      print: (args, named) => {
        const line =
          args.map((value) => shown(value) ?? UNKNOWN).join(text(named.get("sep") ?? " ")) +
          text(named.get("end") ?? "\n");
        const file = named.has("file") ? named.get("file") : this.module("sys.stdout");
        return file instanceof PythonObject ? (file.get("write") as Callable)([line], named) : null;
      },
      len: ([value]) =>
        value === undefined ? value : typeof value === "string" ? value.length : itemsOf(value).length,
      str: ([value]) => shown(value),
      int: ([value]) => (/^\s*-?\d+\s*$/.test(shown(value) ?? "") ? Number(value) : undefined),
      list: ([value = []]) => [...itemsOf(value)],
      reversed: ([value]) => itemsOf(value).toReversed(),
      enumerate: ([value, start], named) =>
        itemsOf(value).map((item, at) => [at + integer(start ?? named.get("start") ?? 0), item]),
      range: (args) => {
        const [from = 0, to = 0, step = 1] = (args.length === 1 ? [0, ...args] : args).map(integer);
        if (!((to - from) / step < MAX_RANGE)) throw new CannotFollow("it ran too long and was cut off");
        return Array.from({ length: Math.ceil((to - from) / step) }, (_, at) => from + at * step);
      },
      min: (args) => Math.min(...numbers(args)),
      max: (args) => Math.max(...numbers(args)),
      any: ([values]) => itemsOf(values).some(isTrue),
      all: ([values]) => itemsOf(values).every(isTrue),
      next: ([values, otherwise]) => (itemsOf(values).length > 0 ? itemsOf(values).shift() : otherwise),
    };
    return new Map(Object.entries(functions));
  }

  readonly #open: Callable = ([path, given], named) => {
    const mode = text(given ?? named.get("mode") ?? "r");
    if (/[b+]/.test(mode)) throw unsupported(`the file mode ${mode}`);
    if (mode.startsWith("r")) {
      const content = this.#load(path);
      return this.#reader(() => (named.get("newline") === "" ? content : content.replace(/\r\n?/g, "\n")));
    }
    const name = this.#name(path);
    this.#store(path, mode.startsWith("a") && this.#exists(path) !== false ? this.#load(path) : "");
    this.unclosed.add(name);
    return this.#writer((more) => this.written.set(name, limited(this.written.get(name) + more)), name);
  };

  #reader(content: () => string): PythonObject {
    let rest: string[] | undefined;
    const take = (count = Number.POSITIVE_INFINITY): string[] => {
      rest ??= linesOf(content());
      return rest.splice(0, count);
    };
    return new PythonObject(
      {
        read: (size) => (size.length > 0 ? undefined : take().join("")),
        readlines: () => take(),
        readline: () => take(1).join(""),
        close: () => null,
      },
      { items: take },
    );
  }

  #writer(add: (more: string) => unknown, name = ""): PythonObject {
    const write = (parts: Value[]): null => {
      add(parts.map(text).join(""));
      return null;
    };
    return new PythonObject({
      write,
      writelines: ([lines]) => write(itemsOf(lines)),
      flush: () => null,
      close: () => this.unclosed.delete(name),
      isWriter: true,
    });
  }

  #path(path: string): PythonObject {
    const through = (mode: string, method: string, args: Value[], named: Map<string, Value>): Value => {
      const file = this.#open([path, mode], named) as PythonObject;
      const result = (file.get(method) as Callable)(args, named);
      (file.get("close") as Callable)([], named);
      return result;
    };
    const exists = (): Value => this.#exists(path);
    const members: Record<string, Value> = {
      read_text: (_, named) => through("r", "read", [], named),
      write_text: ([content], named) => through("w", "write", [content], named),
      open: ([mode], named) => this.#open([path, mode], named),
      joinpath: (parts) => this.#path(joinPath([path, ...parts])),
      resolve: () => this.#path(path),
      unlink: () => this.#store(path, null),
      exists,
      is_file: exists,
      name: posix.basename(path),
    };
    return new PythonObject(members, { text: path });
  }

  #name(path: Value): string {
    return this.#invocation.host.resolve(text(shown(path)));
  }

  /** A script that asks after a file which the log has not mentioned is taken to find it. */
  #exists(path: Value): boolean {
    const name = this.#name(path);
    return this.written.has(name) ? this.written.get(name) !== null : (this.#invocation.host.disk.exists(name) ?? true);
  }

  #load(path: Value): string {
    const name = this.#name(path);
    if (!this.#exists(path)) throw new Raised("FileNotFoundError");
    const content = this.written.get(name) ?? this.#invocation.host.disk.read(name);
    if (content === null || !isKnown(name)) throw new CannotFollow(`it reads ${name}, whose content is not in the log`);
    if (!this.read.has(name)) this.read.set(name, content);
    return content;
  }

  #store(path: Value, content: string | null): null {
    this.written.set(this.#name(path), content);
    return null;
  }
}

function exit([code]: Value[]): never {
  throw new Raised(code ? "SystemExit" : "");
}

function fail(what: string): never {
  throw unsupported(what);
}

function joinPath(parts: Value[]): string {
  return parts
    .map((part) => text(shown(part)))
    .reduce((path, part) => (part.startsWith("/") ? part : posix.join(path, part)), ".");
}

function dedent(block: string): string {
  const cleared = block.replace(/^[ \t]+$/gm, "");
  const margin = Math.min(...(cleared.match(/^[ \t]*(?=\S)/gm) ?? [""]).map(({ length }) => length));
  return cleared.replace(new RegExp(`^[ \\t]{${margin}}`, "gm"), "");
}
