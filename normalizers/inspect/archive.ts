import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { createInflateRaw } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { describeError, SageError } from "../../src/io/errors.ts";
import { parseJson } from "../../src/io/json.ts";
import { LIMITS, tooLarge } from "../../src/io/limits.ts";
import { decodeText } from "../../src/io/text.ts";
import { gather, unpacked } from "../log/compressed.ts";
import type { Log } from "../normalizer.ts";

const DEFLATE = 8;

/** Lists the JSON files in a zip by name, and unpacks each only on request. A later entry replaces an earlier one. */
export async function openArchive(log: Log): Promise<Map<string, () => Promise<unknown>>> {
  const { fromBuffer } = (await import("yauzl")).default;
  const bytes = await log.bytes();
  const files = new Map<string, () => Promise<unknown>>();
  await new Promise<void>((resolve, reject) => {
    fromBuffer(bytes, {}, (error, zip) => {
      if (error) return reject(error);
      zip.on("entry", (entry: Entry) => files.set(entry.fileName, () => readEntry(zip, entry, log.path)));
      zip.on("end", resolve).on("error", reject);
    });
  }).catch((error: unknown) => {
    const fault = /central directory record signature/i.test(describeError(error)) ? "truncated" : "damaged";
    throw new SageError(`${log.path}: the archive is ${fault}; copy it again, or wait for the evaluation to end`);
  });
  return files;
}

async function readEntry(zip: ZipFile, entry: Entry, path: string): Promise<unknown> {
  const place = `${path}, ${entry.fileName}`;
  if (entry.uncompressedSize > LIMITS.textBytes) throw tooLarge(place);
  // yauzl does not know zstd, which newer logs use, so it is asked for the stored bytes.
  const open = promisify(zip.openReadStream.bind(zip)) as (entry: Entry, options: object) => Promise<Readable>;
  const stored = await gather(await open(entry, { decodeFileData: false }), LIMITS.textBytes);
  const chunks =
    entry.compressionMethod === DEFLATE ? createInflateRaw().end(stored) : unpacked([stored], stored, place);
  const bytes = await gather(chunks, entry.uncompressedSize);
  if (bytes.length !== entry.uncompressedSize) throw new SageError(`${place}: not the size that the archive gives`);
  return parseJson(decodeText(bytes), place);
}
