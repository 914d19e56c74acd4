import { resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { type Command, DEFAULT_LIMITS, type Ending, type Execution, type Limits } from "./sandbox.ts";

/** At most this much is read of the files that a command leaves in `OUTPUTS`. */
export const MAX_OUTPUT_FILE_BYTES = 64 << 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function limitsOf({ limits = {} }: Command): Limits {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}

export function mountedPaths(...parts: Pick<Command, "mounts">[]): string[] {
  return parts.flatMap(({ mounts = [] }) => mounts.map(({ source }) => resolve(source)));
}

/** Gathers a running command's output, and stops it at the limits of time and output. */
export class Supervision {
  readonly #kill: () => void;
  readonly #timer: NodeJS.Timeout;
  readonly #started = performance.now();
  readonly #text = { stdout: "", stderr: "" };
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  #room: number;
  #stoppedAt: Ending | undefined;

  constructor(command: Command, kill: () => void) {
    const { seconds, outputBytes } = limitsOf(command);
    this.#kill = kill;
    this.#room = outputBytes;
    this.#timer = setTimeout(() => this.stop("timeout"), Math.min(seconds * 1000, LONGEST_TIMER_MS)).unref();
  }

  take(stream: "stdout" | "stderr", chunk: Buffer): void {
    this.#text[stream] += this.#decoders[stream].write(chunk.subarray(0, Math.max(this.#room, 0)));
    this.#room -= chunk.length;
    if (this.#room < 0) this.stop("output");
  }

  stop(limit: Ending): void {
    if (this.#stoppedAt) return;
    this.#stoppedAt = limit;
    this.#kill();
  }

  finish(exitCode: number, limit?: Ending): Omit<Execution, "outputs"> {
    clearTimeout(this.#timer);
    const seconds = Math.round(performance.now() - this.#started) / 1000;
    const ending = this.#stoppedAt ?? limit ?? (exitCode > 128 && exitCode <= 128 + 64 ? "signal" : "exit");
    return { ending, exitCode, ...this.#text, seconds };
  }
}
