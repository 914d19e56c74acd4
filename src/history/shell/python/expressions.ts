import { unescapePython } from "../../../syntax/python-literal.ts";
import { isKnown, UNKNOWN } from "../placeholders.ts";
import { methodOf } from "./methods.ts";
import { field, type SyntaxNode } from "./tree.ts";
import {
  integer,
  isTrue,
  itemsOf,
  operate,
  PythonObject,
  place,
  Raised,
  shown,
  unsupported,
  type Value,
} from "./values.ts";

export type Names = Map<string, Value>;

/** Evaluates the expressions of the subset of Python that is followed. */
export class Evaluator {
  /**
   * The script looked for these texts in a partly known file and did not find them. `isTested` is set if it checked
   * before replacing.
   */
  readonly misses: { within: string; wanted: string; isTested: boolean }[] = [];

  evaluate(node: SyntaxNode | undefined, names: Names): Value {
    if (!node) return null;
    const part = (name: string): Value => this.evaluate(field(node, name), names);
    const each = (): Value[] =>
      node.children.flatMap((child) =>
        child.type === "list_splat" ? itemsOf(this.evaluate(child.children[0], names)) : [this.evaluate(child, names)],
      );
    const operator = field(node, "operator")?.text ?? "";
    switch (node.type) {
      case "identifier":
        return names.get(node.text);
      case "integer":
        return Number(node.text.replaceAll("_", ""));
      case "true":
      case "false":
      case "none":
        return node.type === "none" ? null : node.type === "true";
      case "string":
        return this.#string(node, names);
      case "concatenated_string":
        return each().reduce((a, b) => operate("+", a, b));
      case "parenthesized_expression":
        return each()[0];
      case "list":
      case "tuple":
      case "expression_list":
        return each();
      case "dictionary":
        return new Map(
          node.children.map((pair) => [
            this.evaluate(field(pair, "key"), names),
            this.evaluate(field(pair, "value"), names),
          ]),
        );
      case "not_operator":
        return !isTrue(part("argument"));
      case "unary_operator":
        return operator === "-" ? operate("-", 0, part("argument")) : undefined;
      case "binary_operator":
        return operator === "|"
          ? integer(part("left")) | integer(part("right"))
          : operate(operator, part("left"), part("right"));
      case "boolean_operator": {
        const left = part("left");
        return isTrue(left) === (operator === "or") ? left : part("right");
      }
      case "comparison_operator": {
        const operands = each();
        const operators = node.parts
          .filter((child) => !node.children.includes(child))
          .map(({ text }) => text.replace(/\s+/g, " "));
        if (operators[0]?.endsWith("in")) this.#lookFor(operands[1], operands[0], true);
        return operators.every((name, at) => isTrue(operate(name, operands[at], operands[at + 1])));
      }
      case "conditional_expression":
        return this.evaluate(node.children[isTrue(this.evaluate(node.children[1], names)) ? 0 : 2], names);
      case "attribute":
        return attribute(part("object"), field(node, "attribute")?.text ?? "");
      case "subscript":
        return this.#subscript(part("value"), field(node, "subscript") as SyntaxNode, names);
      case "call":
        return this.#call(node, names);
      case "lambda":
        return (args, named) =>
          this.evaluate(field(node, "body"), this.bind(field(node, "parameters"), args, named, names));
      case "list_comprehension":
      case "generator_expression":
        return this.#comprehend(node.children[0] as SyntaxNode, node.children.slice(1), new Map(names));
      case "float":
      case "set":
        return undefined;
      default:
        throw unsupported(node.type.replaceAll("_", " "));
    }
  }

  /** Gives the names inside a function that is called with some arguments. */
  bind(parameters: SyntaxNode | undefined, args: Value[], named: Names, outer: Names): Names {
    const names = new Map(outer);
    for (const [at, parameter] of (parameters?.children ?? []).entries()) {
      const name = (parameter.children[0] ?? parameter).text;
      if (parameter.type.includes("splat")) throw unsupported("a variable number of arguments");
      if (at < args.length) names.set(name, args[at]);
      else names.set(name, named.has(name) ? named.get(name) : this.evaluate(field(parameter, "value"), outer));
    }
    return names;
  }

  /** Assigns to a target, or with `removes` deletes it. */
  assign(target: SyntaxNode, value: Value, names: Names, removes = false): void {
    if (target.type === "identifier") names.set(target.text, value);
    else if (target.type === "subscript") {
      const [holder, index] = [this.evaluate(field(target, "value"), names), field(target, "subscript") as SyntaxNode];
      if (holder instanceof Map && !removes) holder.set(this.evaluate(index, names), value);
      else if (Array.isArray(holder) && index.type === "slice") {
        const [from, to] = this.#bounds(index, holder.length, names);
        holder.splice(from, Math.max(to - from, 0), ...(removes ? [] : itemsOf(value)));
      } else if (Array.isArray(holder))
        holder.splice(place(this.evaluate(index, names), holder.length), 1, ...(removes ? [] : [value]));
      else if (holder !== undefined) throw unsupported("this kind of assignment");
    } else if (target.type !== "attribute") {
      const items = value === undefined ? [] : itemsOf(value);
      if (value !== undefined && items.length !== target.children.length) throw unsupported("this kind of assignment");
      for (const [at, child] of target.children.entries()) this.assign(child, items[at], names, removes);
    }
  }

  #string({ children }: SyntaxNode, names: Names): Value {
    const prefix = children[0]?.text.toLowerCase() ?? "";
    const pieces = children.slice(1, -1).map((child) => {
      if (child.type === "interpolation")
        return child.parts.length > 3 ? UNKNOWN : (shown(this.evaluate(child.children[0], names)) ?? UNKNOWN);
      const source = prefix.includes("f") ? child.text.replace(/([{}])\1/g, "$1") : child.text;
      if (prefix.includes("r")) return source;
      return unescapePython(source, (sequence) => {
        if (sequence === "\\N") throw unsupported("a named character");
        return sequence;
      });
    });
    // The parser counts a raw string's last backslashes as part of its closing quote.
    return prefix.includes("b") ? undefined : pieces.join("") + (/^\\*/.exec(children.at(-1)?.text ?? "")?.[0] ?? "");
  }

  #bounds(slice: SyntaxNode, length: number, names: Names): [number, number] {
    const colon = slice.parts.findIndex(({ type }) => type === ":");
    if (slice.parts.findLastIndex(({ type }) => type === ":") !== colon) throw unsupported("a slice with a step");
    const bound = (node: SyntaxNode | undefined, otherwise: number): number => {
      const value = this.evaluate(node, names);
      const at = value === null ? otherwise : integer(value);
      return at < 0 ? Math.max(at + length, 0) : at;
    };
    return [bound(slice.parts[colon - 1], 0), bound(slice.parts[colon + 1], length)];
  }

  #subscript(holder: Value, index: SyntaxNode, names: Names): Value {
    if (typeof holder === "string" || Array.isArray(holder)) {
      return index.type === "slice"
        ? holder.slice(...this.#bounds(index, holder.length, names))
        : holder[place(this.evaluate(index, names), holder.length)];
    }
    if (holder === undefined) return holder;
    const key = this.evaluate(index, names);
    const get = attribute(holder, holder instanceof Map ? "get" : "__getitem__");
    if (holder instanceof Map && !holder.has(key)) throw new Raised("KeyError");
    return typeof get === "function" ? get([key], new Map()) : undefined;
  }

  #call(node: SyntaxNode, names: Names): Value {
    const [callee, list] = [field(node, "function") as SyntaxNode, field(node, "arguments") as SyntaxNode];
    const method = callee.type === "attribute" ? (field(callee, "attribute")?.text ?? "") : undefined;
    const self = this.evaluate(method ? field(callee, "object") : callee, names);
    const target = method ? attribute(self, method) : self;
    const [args, named]: [Value[], Names] = [[], new Map()];
    for (const child of list.type === "argument_list" ? list.children : [list]) {
      if (child.type === "keyword_argument")
        named.set(field(child, "name")?.text ?? "", this.evaluate(field(child, "value"), names));
      else args.push(this.evaluate(child, names));
    }
    if (/^(replace|count|find|index)$/.test(method ?? "")) this.#lookFor(self, args[0], method !== "replace");
    if (typeof target === "function") return target(args, named);
    // A function that is not followed could write to a file, or change a list, that it is given.
    const isExposed = (value: Value): boolean => value instanceof PythonObject && Boolean(value.get("isWriter"));
    if ([...args, ...named.values()].some(isExposed) || (self instanceof PythonObject && self.get("close")))
      throw unsupported(callee.text);
    return undefined;
  }

  #lookFor(within: Value, wanted: Value, isTested: boolean): void {
    const isText = typeof within === "string" && typeof wanted === "string" && /\n./s.test(within);
    if (isText && !isKnown(within) && !within.includes(wanted)) this.misses.push({ within, wanted, isTested });
  }

  #comprehend(body: SyntaxNode, [clause, ...rest]: SyntaxNode[], names: Names): Value[] {
    if (!clause) return [this.evaluate(body, names)];
    if (clause.type === "if_clause")
      return isTrue(this.evaluate(clause.children[0], names)) ? this.#comprehend(body, rest, names) : [];
    return itemsOf(this.evaluate(field(clause, "right"), names)).flatMap((item) => {
      this.assign(field(clause, "left") as SyntaxNode, item, names);
      return this.#comprehend(body, rest, names);
    });
  }
}

function attribute(self: Value, name: string): Value {
  if (self instanceof PythonObject) return self.get(name);
  if (self === null) throw new Raised("AttributeError");
  return typeof self === "string" || typeof self === "object" ? methodOf(self, name) : undefined;
}
