import { posix } from "node:path";
import {
  type AndOr,
  type Command,
  type CommandNode,
  type If,
  type PipelineNode,
  parse,
  type Redirection,
  type Script,
  type Statement,
} from "unbash";
import type { Parse } from "../../syntax/parser.ts";
import { repositoryPath } from "../../trace/paths.ts";
import { testExpression } from "./conditions.ts";
import { type Disk, type Doubt, isDevice, type Text } from "./disk.ts";
import { CannotFollow, stepCounter } from "./limits.ts";
import { isKnown, UNKNOWN } from "./placeholders.ts";
import { DONE, FAILED, type Scope, UNKNOWN_RESULT } from "./program.ts";
import { runProgram } from "./programs.ts";
import type { Repository } from "./repository.ts";
import type { Piece, Result, Status } from "./result.ts";
import { joined, mayWrite, piecesOf } from "./streams.ts";
import { narrowView } from "./views.ts";
import { type Expander, expandText, expandWord, hereDocument } from "./words.ts";

const MAX_STEPS = 2000;
const MAX_DEPTH = 20;
const UNSURE = "the log does not say whether this part of the command ran";

/** This says what a command reads, and whether its output is needed. */
interface Streams {
  input(): Text;
  isCaptured: boolean;
}

export interface Setting {
  disk: Disk;
  repository: Repository;
  scope: Scope;
  parsePython: Parse | undefined;
  command: string;
  output: string;
  exitCode: Status;
}

/** Works out what one logged command did to the files. Nothing is run. */
export class Interpreter implements Expander {
  readonly disk: Disk;
  readonly repository: Repository;
  readonly parsePython: Parse | undefined;
  readonly output: string;
  readonly exitCode: Status;
  scope: Scope;
  hasRunOthers = false;
  readonly command: string;
  readonly #step = stepCounter(MAX_STEPS);
  #depth = 0;
  #last: Statement | undefined;
  /** This is set by `exit`, `break` and `continue` until the construct that they leave is reached. */
  #leaving: string | undefined;
  #stopsOnError = false;

  constructor(setting: Setting) {
    ({ disk: this.disk, repository: this.repository, scope: this.scope, parsePython: this.parsePython } = setting);
    ({ output: this.output, exitCode: this.exitCode, command: this.command } = setting);
  }

  /** Gives what the command's output should consist of. */
  interpret(): Piece[] {
    const statements = this.#parse(this.command);
    this.#last = statements.at(-1);
    return piecesOf(this.#list(statements, { input: () => null, isCaptured: false }));
  }

  resolve(path: string): string {
    return this.resolver()(path);
  }

  resolver(): (path: string) => string {
    const { cwd } = this.scope;
    return (path) => {
      const full = /^[/~]/.test(path) ? path : posix.join(cwd, path);
      return repositoryPath(`${full}/`, this.disk.workspace.root).replace(/(?<=.)\/$/, "") || ".";
    };
  }

  notePossibleWrite(reason: string, text = ""): void {
    this.disk.workspace.timeline.notePossibleWrite({
      reason,
      call: this.disk.call,
      command: text ? this.command + text : undefined,
    });
  }

  run([name = "", ...args]: string[], input: Text): Result {
    this.#step();
    return runProgram({ name, args, input: () => input, isCaptured: true, host: this });
  }

  runScript(source: string, positional: string[], input: Text): Result {
    return this.#inSubshell(() => {
      this.scope.positional = positional;
      return this.#list(this.#parse(source), { input: () => input, isCaptured: false });
    });
  }

  capture(script: Script): string {
    return this.#captured(script)?.replace(/\n+$/, "") ?? UNKNOWN;
  }

  captureToFile(script: Script): string {
    return this.disk.pipe(this.#captured(script));
  }

  #captured(script: Script): Text {
    return this.#inSubshell(() => this.#list(script.commands, { input: () => null, isCaptured: true })).out;
  }

  /** Bash runs the lines before a syntax error, and nothing from there on. */
  #parse(source: string): readonly Statement[] {
    const { commands, errors = [] } = parse(source);
    const error = errors.find(({ message }) => !/here-?doc/i.test(message));
    if (!error) return commands;
    if (!/syntax error|unexpected EOF/i.test(this.output)) this.notePossibleWrite("a command could not be parsed", " ");
    return commands.filter(({ end }) => end <= source.lastIndexOf("\n", error.pos));
  }

  #inSubshell(work: () => Result): Result {
    const [scope, stopsOnError] = [this.scope, this.#stopsOnError];
    if (++this.#depth > MAX_DEPTH) throw new CannotFollow("it calls itself too deeply");
    this.scope = { ...scope, variables: new Map(scope.variables) };
    try {
      return work();
    } finally {
      [this.scope, this.#stopsOnError, this.#leaving] = [scope, stopsOnError, undefined];
      this.#depth--;
    }
  }

  #withDoubt(doubt: Doubt | undefined, work: () => Result): Result {
    const outer = this.disk.doubt;
    this.disk.doubt = outer?.isUnlikely ? outer : (doubt ?? outer);
    const result = work();
    this.disk.doubt = outer;
    if (doubt?.isUnlikely) this.#leaving = undefined;
    if (!doubt) return result;
    const shows = result.shows?.map((piece): Piece => (piece.kind === "text" ? { kind: "other" } : piece));
    return { ...UNKNOWN_RESULT, shows: doubt.isUnlikely ? undefined : shows };
  }

  #list(statements: readonly Statement[], streams: Streams): Result {
    const results: Result[] = [];
    for (const statement of statements) {
      if (this.#leaving) break;
      const { command } = statement;
      const result =
        command.type === "AndOr"
          ? this.#chain(command, streams, statement === this.#last)
          : this.#pipeline(command, streams);
      results.push(result);
      if (this.#stopsOnError && result.status && command.type !== "AndOr") this.#leaving = "exit";
    }
    return joined(results);
  }

  /** Where a status cannot be worked out, the exit code of the whole command often tells it. */
  #chain({ commands, operators }: AndOr, streams: Streams, isLast: boolean): Result {
    const results: Result[] = [];
    const exitCode = isLast && !operators.includes("||") ? this.exitCode : undefined;
    let status: Status = 0;
    let doubt: Doubt | undefined;
    for (const [at, command] of commands.entries()) {
      const needsSuccess = operators[at - 1] !== "||";
      if (status === undefined && exitCode !== 0) {
        const seemsFailed = Boolean(exitCode) || /^(Traceback|FAILED|\w*Error:)/m.test(this.output);
        doubt = { reason: UNSURE, isUnlikely: seemsFailed === needsSuccess };
      } else if (status !== undefined && (status === 0) !== needsSuccess) continue;
      if (this.#leaving) break;
      results.push(this.#withDoubt(doubt, () => this.#pipeline(command, streams)));
      status = results.at(-1)?.status;
    }
    return joined(results);
  }

  #pipeline(node: PipelineNode, streams: Streams): Result {
    const stages = node.type === "Pipeline" ? node.commands : [node];
    // A filter works out its output only if a later stage may put it to use.
    const isCaptured = streams.isCaptured || (stages.length > 1 && stages.slice(1).some(mayWrite));
    const outer = this.disk.doubt;
    let result = DONE;
    for (const [at, stage] of stages.entries()) {
      const previous = result;
      const piped = {
        input: at === 0 ? streams.input : (): Text => previous.out,
        isCaptured: at < stages.length - 1 ? isCaptured : streams.isCaptured,
      };
      result = stages.length > 1 ? this.#inSubshell(() => this.#stage(stage, piped)) : this.#stage(stage, piped);
      if (at > 0 && result.out !== "" && stage.type === "Command" && !isCaptured) {
        result = { ...result, shows: narrowView(previous.shows, this.#words(stage)) };
      }
    }
    this.disk.doubt = outer;
    const isNegated = node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");
    return isNegated && result.status !== undefined ? { ...result, status: Number(result.status === 0) } : result;
  }

  #stage(node: CommandNode, streams: Streams): Result {
    this.#step();
    switch (node.type) {
      case "Command":
        return this.#redirected(node.redirects, streams, (inner) => this.#simple(node, inner));
      case "Redirected":
        return this.#redirected(node.redirects, streams, (inner) => this.#stage(node.command, inner));
      case "Subshell":
        return this.#inSubshell(() => this.#list(node.body.commands, streams));
      case "BraceGroup":
        return this.#list(node.body.commands, streams);
      case "If":
        return this.#branch([node, ...node.elif], node.else, streams);
      case "TestCommand":
        return { out: "", status: testExpression(node.expression, this) };
      case "For": {
        const values = node.wordlist?.flatMap((word) => expandWord(word, this)) ?? this.scope.positional.slice(1);
        return this.#loop(node.body.commands, streams, () => {
          const value = values.shift();
          if (value !== undefined) this.scope.variables.set(node.name.value, value);
          return Number(value === undefined);
        });
      }
      case "While": {
        const unread = streams.input()?.match(/.*\n|.+/g) ?? (streams.input() === "" ? [] : undefined);
        return this.#loop(node.body.commands, streams, () => {
          const { status } = this.#list(node.clause.commands, {
            input: () => (unread ? (unread.shift() ?? "") : null),
            isCaptured: true,
          });
          return status === undefined ? status : Number((status === 0) !== (node.kind === "while"));
        });
      }
      default:
        this.notePossibleWrite(`the shell's ${node.type.toLowerCase()} construct is not followed`, " ");
        for (const { body } of node.type === "Case" ? node.items : []) this.#perhaps(body.commands, streams);
        if (node.type === "Function" || node.type === "ArithmeticFor") {
          const { body } = node;
          this.#withDoubt({ reason: UNSURE, isUnlikely: true }, () =>
            body.type === "CompoundList" ? this.#list(body.commands, streams) : this.#stage(body, streams),
          );
        }
        return UNKNOWN_RESULT;
    }
  }

  #perhaps(statements: readonly Statement[], streams: Streams): Result {
    return this.#withDoubt({ reason: UNSURE, isUnlikely: true }, () => this.#list(statements, streams));
  }

  #loop(body: readonly Statement[], streams: Streams, next: () => Status): Result {
    const results: Result[] = [];
    for (let status = next(); !status; status = next()) {
      this.#step();
      results.push(status === undefined ? this.#perhaps(body, streams) : this.#list(body, streams));
      const leaving = this.#leaving;
      if (leaving !== "exit") this.#leaving = undefined;
      if (status === undefined || (leaving && leaving !== "continue")) break;
    }
    return joined(results);
  }

  #branch([first, ...rest]: Pick<If, "clause" | "then">[], otherwise: If["else"], streams: Streams): Result {
    if (!first) return this.#list(otherwise?.commands ?? [], streams);
    const stopsOnError = this.#stopsOnError;
    this.#stopsOnError = false;
    const test = this.#list(first.clause.commands, streams);
    this.#stopsOnError = stopsOnError;
    if (test.status === 0) return joined([test, this.#list(first.then.commands, streams)]);
    if (test.status) return joined([test, this.#branch(rest, otherwise, streams)]);
    this.#perhaps(first.then.commands, streams);
    return this.#withDoubt({ reason: UNSURE, isUnlikely: true }, () => this.#branch(rest, otherwise, streams));
  }

  #words({ name, args }: Command): string[] {
    const words: string[] = [];
    for (const word of name ? [name, ...args] : args) {
      if (word.type === "Word") for (const text of expandWord(word, this)) words.push(text);
      else words.push(`${word.name}=${word.value.type === "Word" ? expandText(word.value, this) : UNKNOWN}`);
    }
    return words;
  }

  #simple(node: Command, streams: Streams): Result {
    const [name, ...args] = this.#words(node);
    for (const item of name === undefined ? node.prefix : []) {
      if (item.type !== "Assignment") continue;
      const value =
        item.value.type === "Word" && !item.index && !this.disk.doubt?.isUnlikely
          ? expandText(item.value, this)
          : UNKNOWN;
      this.scope.variables.set(item.name, (item.append ? (this.scope.variables.get(item.name) ?? "") : "") + value);
    }
    if (name === "set" && /^-\w*e/.test(args[0] ?? "")) this.#stopsOnError = true;
    if (name === "exit" || name === "break" || name === "continue") this.#leaving = name;
    if (name === undefined || this.#leaving) return { out: "", status: name === "exit" ? Number(args[0] ?? 0) : 0 };
    return runProgram({ name, args, input: streams.input, isCaptured: streams.isCaptured, host: this });
  }

  #redirected(redirects: readonly Redirection[], streams: Streams, work: (streams: Streams) => Result): Result {
    let { input } = streams;
    let target: { path: string; appends: boolean } | undefined;
    for (const redirect of redirects) {
      const word = redirect.type === "HereDoc" ? hereDocument(redirect, this) : expandText(redirect.target, this);
      const descriptor = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : 1;
      if (redirect.type !== "Redirect") input = () => (redirect.type === "HereDoc" ? word : `${word}\n`);
      else if (redirect.operator === "<") input = () => this.disk.read(this.resolve(word));
      else if (descriptor === 1 && !(redirect.operator.endsWith("&") && /^[\d-]$/.test(word))) {
        if (this.output.includes(`: ${word}: `) && REFUSAL.test(this.output.split(`: ${word}: `)[1] ?? ""))
          return FAILED;
        target = { path: this.resolve(word), appends: redirect.operator.endsWith(">>") };
      } else if (descriptor === 1 && word === "2") target = { path: "/dev/stderr", appends: true };
    }
    if (!target) return work({ input, isCaptured: streams.isCaptured });
    const { path, appends } = target;
    // The shell empties the file before the command can read it.
    const outer = this.disk.emptied;
    if (!appends) this.disk.emptied = path;
    const result = work({ input, isCaptured: !isDevice(path) });
    this.disk.emptied = outer;
    if (!isKnown(path)) this.notePossibleWrite("it wrote to a file whose name is not in the log");
    else if (appends) this.disk.append(path, result.out);
    else if (!this.repository.save(path, result)) this.disk.write(path, result.out);
    return { out: path === "/dev/stderr" ? null : "", status: result.status };
  }
}

const REFUSAL = /^(No such file|Permission denied|Read-only|Is a directory|Directory nonexistent)/;
