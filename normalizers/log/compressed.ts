import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { describeError, errorCode, SageError } from "../../src/io/errors.ts";
import { LIMITS, megabytes } from "../../src/io/limits.ts";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const GZIP = /^1f8b/;
/** The second form is a skippable frame, with which pzstd opens. */
const ZSTD = /^(28b52ffd|5.2a4d18)/;
/** A few bytes of zstd can unpack to 128 KB, so the decoder gets only this many bytes at a time. */
const ZSTD_PIECE_BYTES = 2048;

/** Unpacks gzip or zstd, which `start`, the first bytes of the content, identifies. Anything else passes through. */
export async function* unpacked(chunks: Chunks, start: Uint8Array, path: string): AsyncGenerator<Uint8Array> {
  if (!isCompressed(start)) return yield* chunks;
  let [packed, size] = [0, 0];
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      packed += chunk.length;
      yield chunk;
    }
  }
  try {
    for await (const chunk of (GZIP.test(magicNumber(start)) ? gunzip : unzstd)(counted())) {
      size += chunk.length;
      if (size > LIMITS.textBytes && size > packed * LIMITS.expansion) {
        throw new SageError(
          `${path}: unpacks to over ${megabytes(LIMITS.textBytes)} and ${LIMITS.expansion} times its size; unpack it yourself if it is a log`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    if (error instanceof SageError) throw error;
    const fault = describeError(error);
    if (errorCode(error) === "Z_BUF_ERROR" || fault.includes("unexpected EOF")) {
      throw new TruncatedError(`${path}: the compressed file is truncated; copy it again`);
    }
    throw new SageError(`${path}: cannot be unpacked (${fault}); copy it again`);
  }
}

export function isCompressed(start: Uint8Array): boolean {
  return GZIP.test(magicNumber(start)) || ZSTD.test(magicNumber(start));
}

function magicNumber(start: Uint8Array): string {
  return Buffer.from(start.subarray(0, 4)).toString("hex");
}

function gunzip(chunks: Chunks): AsyncIterable<Uint8Array> {
  // A fault reaches the reader through the stream itself.
  return pipeline(Readable.from(chunks), createGunzip({ chunkSize: 1 << 18 }), () => {});
}

async function* unzstd(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import("fzstd");
  const ready: Uint8Array[] = [];
  const stream = new Decompress((block) => ready.push(block));
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += ZSTD_PIECE_BYTES) {
      // fzstd reads past a view's bounds, so each piece is copied.
      stream.push(new Uint8Array(chunk.subarray(start, start + ZSTD_PIECE_BYTES)));
      yield* ready.splice(0);
    }
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

/** This error means that the compressed data ends early. What came before the end is sound. */
export class TruncatedError extends SageError {}

/** Joins chunks, and stops at the first one past `limit` bytes. */
export async function gather(chunks: Chunks, limit: number): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return parts.length === 1 && Buffer.isBuffer(parts[0]) ? parts[0] : Buffer.concat(parts);
}
