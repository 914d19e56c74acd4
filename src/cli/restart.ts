import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { SageError } from "../io/errors.ts";
import { capTooLow } from "../io/memory-cap.ts";
import { forwardSignals } from "./signals.ts";

const WASM_PAGE_BYTES = 2 ** 16;
/** Each of up to eight threads has two WebAssembly memories, and together they may reserve half of the limit. */
const SHARE_OF_CAP = 1 / 32;
const CRASHES = ["SIGABRT", "SIGILL", "SIGSEGV", "SIGTRAP"];

/**
 * Runs the command again in a Node that fits under a limit on virtual memory, and gives its exit status. By default
 * Node reserves 10 GB for each WebAssembly memory, and the option against that works only when Node starts.
 */
export async function restartUnder(cap: number): Promise<number> {
  const pages = Math.min(Math.floor((cap * SHARE_OF_CAP) / WASM_PAGE_BYTES), 2 ** 16);
  const options = ["--disable-wasm-trap-handler", `--wasm-max-mem-pages=${pages}`, ...process.execArgv];
  const child = spawn(process.execPath, [...options, ...process.argv.slice(1)], {
    stdio: "inherit",
    // glibc would otherwise reserve 64 MB or more for each thread.
    env: { MALLOC_ARENA_MAX: "2", ...process.env },
  });
  forwardSignals(child);
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  if (CRASHES.includes(signal)) throw new SageError(`Node crashed (${signal}), probably because ${capTooLow(cap)}`);
  return status ?? 128 + constants.signals[signal];
}
