import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode, SageError } from "../../src/io/errors.ts";
import { readHead } from "../../src/io/files.ts";
import { sha256 } from "../../src/io/hash.ts";
import { type JsonLine, parseJson, parseJsonLine } from "../../src/io/json.ts";
import { LIMITS, tooLarge } from "../../src/io/limits.ts";
import { decodeLines, decodeText } from "../../src/io/text.ts";
import type { Log } from "../normalizer.ts";
import { type Chunks, gather, isCompressed, TruncatedError, unpacked } from "./compressed.ts";

export const STANDARD_INPUT = "-";
export const COMPRESSED_ENDING = /\.(gz|zst)$/i;

const HEAD_BYTES = 65_536;
/** A longer head is read for JSON whose identifying fields come after a long prompt or a list of tools. */
const LONG_HEAD_BYTES = 2_000_000;
const CHUNK_BYTES = 1 << 22;

interface Content {
  /** Each call yields the unpacked bytes from the start. */
  chunks(): AsyncIterable<Uint8Array>;
  /** The size is known only when the content is not compressed. */
  size?: number;
}

/** An open log holds only its head in memory until it is asked for more. */
export class OpenLog implements Log {
  #text: Promise<string> | undefined;
  #json: Promise<unknown> | undefined;
  #digest: string | undefined;
  readonly #content: Content;
  /** Each file that was opened through this log maps to an unread copy to hash, so that its content need not be kept. */
  readonly #parts = new Map<string, OpenLog>();

  /**
   * This log's path, and every path that was looked for through it or its parts, whether or not anything is there.
   * They all share the one set.
   */
  opened: Set<string>;

  readonly path: string;
  readonly head: string;
  readonly entries: readonly string[] | undefined;

  constructor(path: string, head: string, content: Content, entries?: readonly string[]) {
    this.path = path;
    this.head = withNewlines(head);
    this.entries = entries;
    this.#content = content;
    this.opened = new Set([path]);
  }

  async bytes(): Promise<Buffer> {
    if ((this.#content.size ?? 0) > LIMITS.textBytes) throw tooLarge(this.path);
    const bytes = await gather(this.#content.chunks(), LIMITS.textBytes);
    if (bytes.length > LIMITS.textBytes) throw tooLarge(this.path);
    this.#digest ??= sha256(bytes);
    return bytes;
  }

  text(): Promise<string> {
    this.#text ??= this.bytes().then(decodeText).then(withNewlines);
    return this.#text;
  }

  json(): Promise<unknown> {
    this.#json ??= (this.#text ?? this.bytes().then(decodeText)).then((text) => parseJson(text, this.path));
    return this.#json;
  }

  async *records(): AsyncGenerator<JsonLine> {
    let line = 0;
    let damaged = 0;
    try {
      for await (const next of decodeLines(this.#content.chunks(), this.path)) {
        line = next.line;
        const record = parseJsonLine(next.text, line);
        damaged = "fault" in record ? damaged + 1 : 0;
        if (damaged > LIMITS.damagedLines) {
          throw new SageError(`${this.path}, line ${line}: ${damaged} lines in a row are not JSON; export it again`);
        }
        yield record;
      }
    } catch (error) {
      if (!(error instanceof TruncatedError) || line === 0) throw error;
      yield { line: line + 1, fault: "the compressed file is truncated here" };
    }
  }

  /** A file that has since been compressed is found under its old name. */
  async open(relative: string): Promise<OpenLog | undefined> {
    if (this.path === STANDARD_INPUT || relative.includes("\0")) return undefined;
    const path = join(this.entries ? this.path : dirname(this.path), relative);
    for (const ending of ["", ".gz", ".zst"]) {
      this.opened.add(path + ending);
      // A name inside a log must not make sage wait on a pipe or a device.
      const status = existsSync(path + ending) ? statSync(path + ending) : undefined;
      if (!status?.isFile() && !status?.isDirectory()) continue;
      const part = await openLog(path + ending).catch(() => undefined);
      if (!part) return undefined;
      part.opened = this.opened;
      this.#parts.set(relative, part.entries ? part : new OpenLog(part.path, "", part.#content));
      return part;
    }
    return undefined;
  }

  /** Returns the SHA-256 of the unpacked content. Once a run in several files has been read, it covers them all. */
  async hash(): Promise<string> {
    if (!this.#digest) {
      const hash = createHash("sha256");
      for await (const chunk of beforeAnyCut(this.#content.chunks())) hash.update(chunk);
      this.#digest = hash.digest("hex");
    }
    if (this.#parts.size === 0) return this.#digest;
    const digests = [this.#digest];
    for (const part of this.#parts.values()) digests.push(await part.hash());
    return sha256(digests.join("\n"));
  }

  /** Returns the same log with a longer head, or undefined if the head already holds all of it. */
  async withLongHead(): Promise<OpenLog | undefined> {
    if (this.entries || (this.#content.size ?? Number.POSITIVE_INFINITY) <= HEAD_BYTES) return undefined;
    const head = await decodeHead(this.#content.chunks(), LONG_HEAD_BYTES);
    if (head.length <= this.head.length) return undefined;
    const longer = new OpenLog(this.path, head, this.#content);
    longer.opened = this.opened;
    return longer;
  }
}

/** Some editors on the Mac end each line with a carriage return alone. */
function withNewlines(text: string): string {
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

function contentOf(path: string, bytes: Buffer): Content {
  return { chunks: () => unpacked([bytes], bytes, path), size: isCompressed(bytes) ? undefined : bytes.length };
}

export function logFromText(path: string, text: string, entries?: string[]): OpenLog {
  return new OpenLog(path, text.slice(0, HEAD_BYTES), contentOf(path, Buffer.from(text)), entries);
}

export async function logFromBytes(path: string, bytes: Buffer): Promise<OpenLog> {
  const content = contentOf(path, bytes);
  return new OpenLog(path, await decodeHead(content.chunks(), HEAD_BYTES), content);
}

/** Opens a file, a folder, a pipe, or with "-" standard input. */
export async function openLog(path: string): Promise<OpenLog> {
  if (path === STANDARD_INPUT) return openPipe(path);
  // A study has thousands of small files, and synchronous calls read those faster than the thread pool does.
  const status = statSync(path);
  if (status.isDirectory()) return logFromText(path, "", (await readdir(path)).sort());
  if (!status.isFile()) return openPipe(path);

  const start = readHead(path, HEAD_BYTES);
  const isPacked = isCompressed(start);
  const stored = (): Chunks => {
    if (start.length < HEAD_BYTES) return [start];
    if (!isPacked && status.size <= CHUNK_BYTES) return [readFileSync(path)];
    return createReadStream(path, { highWaterMark: isPacked ? HEAD_BYTES : CHUNK_BYTES });
  };
  const chunks = (): AsyncIterable<Uint8Array> => unpacked(stored(), start, path);
  const head = isPacked ? await decodeHead(chunks(), HEAD_BYTES) : decodeText(start);
  return new OpenLog(path, head, { chunks, size: isPacked ? undefined : status.size });
}

async function decodeHead(chunks: AsyncIterable<Uint8Array>, length: number): Promise<string> {
  return decodeText((await gather(beforeAnyCut(chunks), length)).subarray(0, length));
}

/** Yields what a truncated compressed file still holds. It fails only if that is nothing. */
async function* beforeAnyCut(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let isStarted = false;
  try {
    for await (const chunk of chunks) {
      isStarted ||= chunk.length > 0;
      yield chunk;
    }
  } catch (error) {
    if (!(error instanceof TruncatedError && isStarted)) throw error;
  }
}

/** A pipe can be read only once, but a log is opened twice (to find it and to read it), so its bytes are kept. */
const drained = new Map<string, Promise<Buffer>>();

async function openPipe(path: string): Promise<OpenLog> {
  const bytes = drained.get(path) ?? readPipe(path);
  drained.set(path, bytes);
  return logFromBytes(path, await bytes);
}

async function readPipe(path: string): Promise<Buffer> {
  if (path === STANDARD_INPUT && process.stdin.isTTY) {
    throw new SageError('"-" means standard input, and nothing is piped in; pipe a log in, or name a file');
  }
  const source = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  const bytes = await gather(source, LIMITS.textBytes).catch((error: unknown) => {
    throw errorCode(error) === "ENXIO" ? new SageError(`${path}: not a file or a folder; check the path`) : error;
  });
  if (bytes.length > LIMITS.textBytes) throw tooLarge(path);
  return bytes;
}
