import { Redis } from "ioredis";
import { describeError, SageError } from "../io/errors.ts";
import type { JobKind } from "./dispatch.ts";

/** Increase this when a job or a result changes shape, so that workers of another version never take it. */
const PROTOCOL = 1;
const CONNECT_MS = 10_000;

/** How long results and shared trees wait for a coordinator that has stopped. */
export const KEEP_SECONDS = 7 * 24 * 3600;

export function queueName(kind: JobKind): string {
  return `sage-${PROTOCOL}-${kind}`;
}

export function sharedKey(digest: string): string {
  return `sage-${PROTOCOL}:shared:${digest}`;
}

/** Connects, or fails at once. A connection that is lost later is made again for as long as it takes. */
export async function connect(url: string, onWarning: (message: string) => void): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new SageError("the queue must be a URL such as redis://localhost:6379");
  // The URL may hold a password.
  const { host } = new URL(url);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, connectTimeout: CONNECT_MS });
  let fault: unknown;
  redis.on("error", (error) => {
    fault ??= error;
  });
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw new SageError(
      `the queue at ${host} cannot be reached (${describeError(fault ?? error)}); check that Redis or Valkey runs there, and the password`,
    );
  }
  let isLost = false;
  redis.on("reconnecting", () => {
    if (!isLost) onWarning(`the connection to the queue at ${host} is lost; waiting for it`);
    isLost = true;
  });
  redis.on("ready", () => {
    isLost = false;
  });
  return redis;
}
