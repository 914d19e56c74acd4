import { closeSync, openSync, readSync } from "node:fs";

/** Reads up to `length` bytes from the start of a file, to tell what kind of file it is. */
export function readHead(path: string, length = 4096): Buffer {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, 0));
  } finally {
    closeSync(file);
  }
}

/** Removes `.json` or `.jsonl` from a file's name, along with an ending such as `.gz` after it. */
export function withoutJsonEnding(name: string): string {
  return name.replace(/\.jsonl?(\.\w+)?$/i, "");
}
