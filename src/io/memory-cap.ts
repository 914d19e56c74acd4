import { existsSync, readFileSync } from "node:fs";

const LIMITS_FILE = "/proc/self/limits";

/** The limit that `ulimit -v` has put on this process's virtual memory, in bytes. Only Linux enforces one. */
export function memoryCap(): number | undefined {
  const limits = existsSync(LIMITS_FILE) ? readFileSync(LIMITS_FILE, "utf8") : "";
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1]) || undefined;
}

export function capTooLow(cap: number): string {
  return `virtual memory is limited to ${(cap / 1e9).toFixed(1)} GB, which is too little; raise the limit with ulimit -v, or in the job's settings`;
}
