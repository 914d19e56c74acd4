import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import { SageError } from "./errors.ts";
import { LIMITS, tooLarge } from "./limits.ts";

const SAMPLE_BYTES = 4096;
/** A crash can leave UTF-8 with a zero byte after a space, but not at several places. */
const MIN_WIDE_SPACES = 4;

function utf16Of(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0)) return undefined;
  // With no mark, the spaces show the byte order. The first character does so only if it is Latin.
  const [little, big] = [wideSpaces(sample, 0), wideSpaces(sample, 1)];
  if (Math.max(little, big) >= MIN_WIDE_SPACES) return little > big ? "utf-16le" : "utf-16be";
  if (first && second === 0) return "utf-16le";
  return first === 0 && second ? "utf-16be" : undefined;
}

/** How many pairs of bytes are a space or a newline at the offset `low`, and zero at the other. */
function wideSpaces(bytes: Uint8Array, low: 0 | 1): number {
  const isSpace = (byte: number, at: number): boolean =>
    at % 2 === low && (byte === 0x20 || byte === 0x0a) && bytes[at ^ 1] === 0;
  return bytes.filter(isSpace).length;
}

/** UTF-32 would pass for UTF-16 with a zero after each character, and fail later with a message about something else. */
export function refuseUtf32(bytes: Buffer, path: string): void {
  if (/^(fffe0000|0000feff|(?!00)..000000|000000(?!00)..)/.test(bytes.toString("hex", 0, 4)))
    throw new SageError(`${path}: the file is in UTF-32; save it as UTF-8`);
}

function withoutMark(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

/** Bytes that are not UTF-8 and hold none of its longer characters. With any, the text is UTF-8 that was damaged. */
function isWindows1252(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return false;
  const beforeAnyCut = bytes.toString("latin1").replace(/[\xc2-\xf4][\x80-\xbf]{0,2}$/, "");
  return /[\x80-\xff]/.test(beforeAnyCut) && !/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}/.test(beforeAnyCut);
}

export function fromWindows1252(bytes: Buffer): string {
  // Unless it streams, Node 20 decodes this as Latin-1, which lacks curly quotes, dashes and the euro sign.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

/** Decodes text as editors and Windows shells save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252. */
export function decodeText(bytes: Buffer): string {
  const utf16 = utf16Of(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  if (isAscii(bytes)) return bytes.toString("latin1");
  return isWindows1252(bytes) ? fromWindows1252(bytes) : withoutMark(bytes.toString("utf8"));
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path);
  refuseUtf32(bytes, path);
  return decodeText(bytes);
}

/** The lines of a stream that are not blank, decoded as `decodeText` does. Only one line is held at a time. */
export async function* decodeLines(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
): AsyncGenerator<{ line: number; text: string }> {
  let decode: ((chunk: Uint8Array) => string) | undefined;
  let unfinished = "";
  let line = 1;
  for await (const chunk of chunks) {
    const text = decode ? decode(chunk) : undefined;
    decode ??= decoderFor(chunk);
    for (const [position, piece] of (text ?? withoutMark(decode(chunk))).split("\n").entries()) {
      if (position > 0) {
        if (unfinished.trim()) yield { line, text: unfinished };
        unfinished = "";
        line += 1;
      }
      if (unfinished.length + piece.length > LIMITS.textBytes) throw tooLarge(`${path}, line ${line}`);
      unfinished += piece;
    }
  }
  if (unfinished.trim()) yield { line, text: unfinished };
}

function decoderFor(start: Uint8Array): (chunk: Uint8Array) => string {
  const utf16 = utf16Of(start);
  if (utf16) {
    const decoder = new TextDecoder(utf16);
    return (chunk) => decoder.decode(chunk, { stream: true });
  }
  const decoder = new StringDecoder("utf8");
  return (chunk) => {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    const isMidCharacter = ((bytes[0] ?? 0) & 0xc0) === 0x80;
    return !isMidCharacter && isWindows1252(bytes) ? decoder.end() + fromWindows1252(bytes) : decoder.write(bytes);
  };
}
