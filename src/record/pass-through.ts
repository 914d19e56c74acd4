import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { errorCode, SageError } from "../io/errors.ts";

export interface PassThroughOptions {
  /** Aborting it sends the command SIGTERM. What the command did until then is still recorded. */
  signal?: AbortSignal;
  onSpawn?(child: ChildProcess): void;
}

/** Runs a command on this terminal, and gives its exit status as a shell would. */
export async function passThrough(
  [program = "", ...args]: readonly string[],
  cwd: string,
  { signal, onSpawn }: PassThroughOptions,
): Promise<number> {
  const child = spawn(program, args, { cwd, stdio: "inherit", signal });
  onSpawn?.(child);
  return new Promise((resolve, reject) => {
    child.on("error", (error) => {
      const fault = `${program}: cannot be started (${errorCode(error)}); check that it is installed and on the PATH`;
      if (child.pid === undefined) reject(new SageError(fault));
    });
    child.on("exit", (code, name) => resolve(code ?? 128 + (name ? constants.signals[name] : 0)));
  });
}
