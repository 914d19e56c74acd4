import { stepCounter } from "../limits.ts";
import { Evaluator, type Names } from "./expressions.ts";
import type { Library } from "./library.ts";
import { field, type SyntaxNode } from "./tree.ts";
import { isTrue, itemsOf, operate, PythonObject, Raised, unsupported, type Value } from "./values.ts";

const MAX_STEPS = 300_000;

/** A jump says how a block ended, if not by running to its end. */
type Jump = { kind: string; value?: Value } | undefined;

/** Runs the statements of the subset of Python that is followed. */
export class StatementRunner extends Evaluator {
  /** These are the names of the innermost function that was running last. */
  names: Names = new Map();
  readonly #library: Library;
  readonly #failsAt: number | undefined;
  readonly #step = stepCounter(MAX_STEPS);

  /** `failsAt` is the line on which the log says that the script died. */
  constructor(library: Library, failsAt: number | undefined) {
    super();
    this.#library = library;
    this.#failsAt = failsAt;
  }

  block(node: SyntaxNode | undefined, names: Names): Jump {
    for (const statement of node?.children ?? []) {
      this.#step();
      this.names = names;
      const jump = this.#statement(statement, names);
      if (jump) return jump;
    }
    return undefined;
  }

  #statement(node: SyntaxNode, names: Names): Jump {
    const value = (name: string): Value => this.evaluate(field(node, name), names);
    const body = field(node, "body");
    const offset = (this.#failsAt ?? 0) - node.line;
    if (offset >= 0 && offset < (body || field(node, "consequence") ? 1 : node.text.split("\n").length))
      throw new Raised("Exception");
    switch (node.type) {
      case "expression_statement":
        for (const child of node.children) this.#expression(child, names);
        return undefined;
      case "if_statement": {
        const clauses = [node, ...node.parts.filter((part) => part.field === "alternative")];
        const taken = clauses.find(
          (clause) => clause.type === "else_clause" || isTrue(this.evaluate(field(clause, "condition"), names)),
        );
        return taken && this.block(field(taken, "consequence") ?? field(taken, "body"), names);
      }
      case "for_statement": {
        const items = itemsOf(value("right"));
        let at = 0;
        return this.#loop(node, names, () => {
          if (at < items.length) this.assign(field(node, "left") as SyntaxNode, items[at], names);
          return at++ < items.length;
        });
      }
      case "while_statement":
        return this.#loop(node, names, () => isTrue(value("condition")));
      case "with_statement":
        return this.#with(node, names);
      case "try_statement":
        return this.#try(node, names);
      case "function_definition":
        names.set(field(node, "name")?.text ?? "", (args, named) => {
          const jump = this.block(body, this.bind(field(node, "parameters"), args, named, names));
          return jump ? jump.value : null;
        });
        return undefined;
      case "import_statement":
      case "import_from_statement":
        for (const item of node.parts.filter((part) => part.field === "name")) {
          const [from, alias] = [field(node, "module_name")?.text, field(item, "alias")?.text];
          const name = field(item, "name")?.text ?? (from ? item.text : (item.text.split(".")[0] as string));
          names.set(alias ?? name, this.#library.module(from ? `${from}.${name}` : name));
        }
        return undefined;
      case "delete_statement":
        this.assign(node.children[0] as SyntaxNode, undefined, names, true);
        return undefined;
      case "assert_statement":
        if (!isTrue(this.evaluate(node.children[0], names))) throw new Raised("AssertionError");
        return undefined;
      case "raise_statement":
        throw new Raised(/\w+/.exec(node.children[0]?.text ?? "Exception")?.[0]);
      case "return_statement":
      case "break_statement":
      case "continue_statement":
        return { kind: node.type, value: this.evaluate(node.children[0], names) };
      case "pass_statement":
      case "class_definition":
      case "future_import_statement":
        return undefined;
      default:
        throw unsupported(node.type.replaceAll("_", " "));
    }
  }

  #expression(node: SyntaxNode, names: Names): Value {
    const [left, right] = [field(node, "left"), field(node, "right")];
    if (!node.type.endsWith("assignment") || !left) return this.evaluate(node, names);
    const given = right && this.#expression(right, names);
    const operator = field(node, "operator")?.text.slice(0, -1);
    const old = operator && this.evaluate(left, names);
    if (operator === "+" && Array.isArray(old)) return old.push(...itemsOf(given));
    this.assign(left, operator ? operate(operator, old, given) : given, names);
    return given;
  }

  #loop(node: SyntaxNode, names: Names, next: () => boolean): Jump {
    while (next()) {
      const jump = this.block(field(node, "body"), names);
      if (jump && jump.kind !== "continue_statement") return jump.kind === "break_statement" ? undefined : jump;
    }
    const otherwise = field(node, "alternative");
    return otherwise && this.block(field(otherwise, "body"), names);
  }

  #with(node: SyntaxNode, names: Names): Jump {
    const managers = (node.children[0]?.children ?? []).map(({ children: [item] }) => {
      const [source, target] = item?.type === "as_pattern" ? item.children : [item];
      const manager = this.evaluate(source, names);
      if (target) names.set(target.text, manager);
      return manager;
    });
    const jump = this.block(field(node, "body"), names);
    for (const close of managers.map((manager) => manager instanceof PythonObject && manager.get("close"))) {
      if (typeof close === "function") close([], new Map());
    }
    return jump;
  }

  #try(node: SyntaxNode, names: Names): Jump {
    const run = (clause: SyntaxNode | undefined): Jump => this.block(clause?.children.at(-1), names);
    const clause = (type: string): SyntaxNode | undefined => node.children.find((child) => child.type === type);
    let jump: Jump;
    try {
      jump = this.block(field(node, "body"), names) ?? run(clause("else_clause"));
    } catch (error) {
      if (!(error instanceof Raised)) throw error;
      const catches = ({ type, children }: SyntaxNode): boolean =>
        type === "except_clause" &&
        (children.length === 1 || new RegExp(`\\b(Exception|${error.message})\\b`).test(children[0]?.text ?? ""));
      const handler = /^(SystemExit)?$/.test(error.message) ? undefined : node.children.find(catches);
      if (!handler) {
        run(clause("finally_clause"));
        throw error;
      }
      jump = run(handler);
    }
    return run(clause("finally_clause")) ?? jump;
  }
}
