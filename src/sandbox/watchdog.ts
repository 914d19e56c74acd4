import { readdirSync, readFileSync, readlinkSync, statfsSync } from "node:fs";
import type { Limits } from "./sandbox.ts";

const INTERVAL_MS = 50;

/**
 * Bubblewrap sets no limits, and an ordinary user may have no cgroup to set them in. So the processes of the sandbox
 * whose first process is `pid` are measured from outside, along with the folders that it keeps in memory. Gives a
 * function that ends the watch.
 */
export function watch(
  pid: number,
  inMemory: readonly string[],
  limits: Limits,
  stop: (limit: "memory" | "processes") => void,
): () => void {
  const timer = setInterval(() => {
    const { kilobytes, threads } = usageOf(pid, inMemory);
    if (threads > limits.processes) stop("processes");
    else if (kilobytes > limits.memoryMb * 1024) stop("memory");
  }, INTERVAL_MS);
  return () => clearInterval(timer);
}

function usageOf(pid: number, inMemory: readonly string[]): { kilobytes: number; threads: number } {
  const usage = { kilobytes: 0, threads: 0 };
  const proc = `/proc/${pid}/root/proc`;
  // Until bubblewrap has changed its root, this is still the host's /proc.
  if (!unlessGone(() => readlinkSync(`${proc}/1/ns/pid`) === readlinkSync(`/proc/${pid}/ns/pid`))) return usage;
  for (const name of unlessGone(() => readdirSync(proc)) ?? []) {
    const status = /^\d+$/.test(name) && unlessGone(() => readFileSync(`${proc}/${name}/status`, "utf8"));
    if (!status) continue;
    for (const [, field, amount] of status.matchAll(/^(RssAnon|RssShmem|VmSwap|Threads):\s+(\d+)/gm)) {
      usage[field === "Threads" ? "threads" : "kilobytes"] += Number(amount);
    }
  }
  // Some of these folders share one file system, so a sum would count it twice.
  const stored = inMemory.map((folder) => unlessGone(() => statfsSync(`/proc/${pid}/root${folder}`)));
  usage.kilobytes += Math.max(...stored.map((disk) => (disk ? ((disk.blocks - disk.bfree) * disk.bsize) / 1024 : 0)));
  return usage;
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
