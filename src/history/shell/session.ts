import type { Parse } from "../../syntax/parser.ts";
import { type Shell, typedCode } from "../../trace/operations.ts";
import type { Call, Trace } from "../../trace/trace.ts";
import type { Workspace } from "../workspace.ts";
import { Disk } from "./disk.ts";
import { Interpreter } from "./interpreter.ts";
import { CannotFollow, resetTimeLimit } from "./limits.ts";
import { learnOutput } from "./output.ts";
import type { Scope } from "./program.ts";
import { Repository } from "./repository.ts";

const LEADING_CD = /^\s*cd +(\/[\w./-]*) *(?:&&|;|$)/;
/** Matches one run of a program that neither writes nor shows a file, with its output at most cut short. */
const INERT =
  /^\s*(?:ls|pwd|which|pip3?|pytest|python[\d.]* -m (?:pytest|unittest|pip)|git (?:status|log)|find(?![^\n]*-(?:exec|delete)))(?: [^|&;<>$`\n]*)?(?:2>&1 *)?(?:\| *(?:head|tail|grep|wc|sort) [^|&;<>$`\n]*)*$/;

/**
 * Guesses the folder that a run worked in, where its log does not say: the first that a command starts in or goes to.
 */
export function workingFolder({ root, turns }: Trace): string | null {
  if (root !== null) return root;
  for (const operation of turns.flatMap((turn) => turn.operations)) {
    const folder = operation.kind === "shell" ? (operation.cwd ?? LEADING_CD.exec(operation.command)?.[1]) : undefined;
    if (folder && /^\/(?!tmp\b)./.test(folder)) return folder;
  }
  return null;
}

/** Tells whether replay has a use for the Python parser, which takes time to load. */
export function mayEditWithPython({ turns }: Trace): boolean {
  return turns.some(({ operations }) =>
    operations.some((operation) => /open\(|write_text|sys\.stdin|shutil|os\.re/.test(typedCode(operation))),
  );
}

/** Follows the shell of one run, across its commands. */
export class ShellSession {
  readonly #disk: Disk;
  readonly #repository: Repository;
  readonly #parsePython: Parse | undefined;
  #kept: Scope;

  constructor(workspace: Workspace, options: { listBase?: () => readonly string[]; parsePython?: Parse }) {
    resetTimeLimit();
    this.#disk = new Disk(workspace, options.listBase);
    this.#repository = new Repository(this.#disk);
    this.#parsePython = options.parsePython;
    this.#kept = this.#freshScope();
  }

  follow(operation: Shell, call: Call | undefined): void {
    const disk = this.#disk;
    const { command, exitCode, cwd, persistent } = operation;
    const { timeline } = disk.workspace;
    const scope = persistent ? this.#kept : this.#freshScope();
    if (cwd) scope.cwd = /^[/~]/.test(cwd) ? cwd : `${disk.workspace.root ?? "."}/${cwd}`;
    const output = (operation.output === undefined ? call?.result : operation.output) ?? "";
    const [lead = "", folder] = LEADING_CD.exec(command) ?? [];
    if (INERT.test(command.slice(lead.length))) {
      if (folder && !output.includes("cd: ")) scope.cwd = folder;
      return;
    }
    const id = timeline.notePossibleWrite({
      command,
      call: operation.call,
      reason: "a shell command changed the file",
      unlikely: true,
    });
    disk.begin(operation.call, command);
    const interpreter = new Interpreter({
      disk,
      repository: this.#repository,
      scope,
      parsePython: this.#parsePython,
      command,
      output,
      exitCode,
    });
    timeline.isInCommand = true;
    try {
      const pieces = interpreter.interpret();
      if (!interpreter.hasRunOthers) timeline.dropPossibleWrite(id);
      learnOutput(disk.workspace, pieces, output);
    } catch (error) {
      // The engine's own errors mean that a pattern or a nesting in the command was more than it could take.
      if (!(error instanceof CannotFollow || error instanceof RangeError || error instanceof SyntaxError)) throw error;
      const reason = `the command was not followed to its end: ${error.message}`;
      interpreter.notePossibleWrite(reason, " ");
      for (const [path, { writes }] of disk.workspace.files) {
        if (command.includes(path) || (writes.at(-1)?.turn === timeline.turn && writes.at(-1)?.call === operation.call))
          disk.markUnrecovered(path, reason);
      }
    }
    timeline.isInCommand = false;
  }

  #freshScope(): Scope {
    return { cwd: this.#disk.workspace.root ?? ".", variables: new Map(), positional: [] };
  }
}
