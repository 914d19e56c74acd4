import type { Command } from "commander";
import type { Dispatch } from "../queue/dispatch.ts";
import { warn } from "./output.ts";

export interface QueueOption {
  queue?: string;
}

export function addQueueOption(command: Command): Command {
  return command.option("--queue <url>", "hand the jobs to sage workers, through Redis or Valkey at redis://…");
}

/** Does some work with the queue open, if one is named. */
export async function withQueue<T>({ queue }: QueueOption, work: (dispatch?: Dispatch) => Promise<T>): Promise<T> {
  if (!queue) return work();
  const coordinator = await (await import("../queue/coordinator.ts")).Coordinator.open(queue, warn);
  try {
    return await work(coordinator);
  } finally {
    await coordinator.close();
  }
}
