import { areCurrent, noteRead, notingReads, type Stamps } from "./stamps.ts";

/**
 * Keeps what `read` made of the last path that it was given, for as long as the files that it read stay as they were.
 * The cases that share a file come in a row, so this is enough for each file to be parsed once.
 */
export function keepingLatest<T>(read: (path: string) => Promise<T>): (path: string) => Promise<T> {
  let latest: { path: string; stamps: Stamps; value: Promise<T> } | undefined;
  return (path) => {
    if (latest?.path === path && areCurrent(latest.stamps)) Object.keys(latest.stamps).forEach(noteRead);
    else {
      const stamps: Stamps = {};
      latest = { path, stamps, value: notingReads(stamps, () => read(path)) };
    }
    return latest.value;
  };
}
