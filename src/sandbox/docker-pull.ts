import type Docker from "dockerode";
import { describeError, SageError } from "../io/errors.ts";
import type { SandboxOptions } from "./sandbox.ts";

interface PullEvent {
  id?: string;
  status?: string;
  error?: string;
  progressDetail?: { current?: number; total?: number };
}

/** Pulls an image, and says how many of its bytes have come. */
export async function pull(docker: Docker, image: string, { onProgress, signal }: SandboxOptions): Promise<void> {
  const layers = new Map<string, { current: number; total: number }>();
  const megabytes = (field: "current" | "total"): number =>
    Math.round([...layers.values()].reduce((sum, layer) => sum + layer[field], 0) / 1e6);
  const onEvent = ({ id, status, progressDetail: { current = 0, total } = {} }: PullEvent): void => {
    if (!id || status !== "Downloading" || !total) return;
    layers.set(id, { current, total });
    onProgress?.(`pulling ${image}: ${megabytes("current")} of ${megabytes("total")} MB`);
  };
  onProgress?.(`pulling ${image}`);
  try {
    // With no tag, the engine would pull every tag.
    const stream = await docker.pull(/[:@][^/]*$/.test(image) ? image : `${image}:latest`, { abortSignal: signal });
    const events = await new Promise<PullEvent[]>((done, fail) => {
      docker.modem.followProgress(stream, (error, all) => (error ? fail(error) : done(all)), onEvent);
    });
    const refusal = events.find(({ error }) => error)?.error;
    if (refusal) throw new Error(refusal);
  } catch (error) {
    throw new SageError(
      `cannot pull the image ${image} (${describeError(error).trim()}); check its name, or docker pull it yourself`,
    );
  }
}
