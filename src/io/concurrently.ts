/** Maps items with up to `limit` under way at once, and gives the results in the items' order. */
export async function* concurrently<T, R>(
  items: AsyncIterable<T> | Iterable<T>,
  limit: number,
  work: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const waiting: Promise<R>[] = [];
  const running = new Set<Promise<unknown>>();
  const settled = new WeakSet<Promise<R>>();
  let hasFailed = false;
  try {
    for await (const item of items) {
      const result = work(item);
      const watched: Promise<unknown> = result
        .catch(() => {
          hasFailed = true;
        })
        .finally(() => {
          running.delete(watched);
          settled.add(result);
        });
      waiting.push(result);
      running.add(watched);
      if (running.size >= limit) await Promise.race(running);
      while (waiting[0] && settled.has(waiting[0])) yield await (waiting.shift() as Promise<R>);
      if (hasFailed) break;
    }
    for (const result of waiting) yield await result;
  } finally {
    // Work that has begun may have been paid for, so it is allowed to finish.
    await Promise.all(running);
  }
}
