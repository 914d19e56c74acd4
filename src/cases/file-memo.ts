import { statSync } from "node:fs";
import { resolve } from "node:path";

/**
 * Keeps what `read` made of the last file, for as long as that file is unchanged. The cases that share a large file come
 * in a row, so this is enough for it to be parsed once.
 */
export function memoByFile<T>(read: (path: string) => Promise<T>): (path: string) => Promise<T> {
  let last: { key: string; value: Promise<T> } | undefined;
  return async (path) => {
    const status = statSync(path, { bigint: true, throwIfNoEntry: false });
    const key = `${resolve(path)} ${status?.ino} ${status?.size} ${status?.ctimeNs}`;
    if (last?.key === key) return last.value;
    last = { key, value: read(path) };
    // A fault may be gone next time with the file unchanged, so it is not kept.
    last.value.catch(() => {
      last = undefined;
    });
    return last.value;
  };
}
