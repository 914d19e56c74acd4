import { isAscii, isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { StringDecoder } from "node:string_decoder";
import { SageError } from "./errors.ts";
import { LIMITS, tooLarge } from "./limits.ts";

/** chardet is slow on megabytes, so it gets this many bytes, starting at the first that is not ASCII. */
const SAMPLE_BYTES = 65_536;
const BYTE_ORDER_MARK = /^\uFEFF/;

/** On text that is mostly ASCII, chardet cannot tell one code page from another, so only its Unicode matches count. */
function encodingOf(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return "UTF-8";
  // The head of a file may end in the middle of a character.
  const whole = bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1);
  if (!isAscii(whole) && isUtf8(whole)) return "UTF-8";
  const { analyse } = createRequire(import.meta.url)("chardet") as typeof import("chardet");
  const start = bytes.findIndex((byte) => byte > 0x7f);
  const matches = analyse(bytes.subarray(start, start + SAMPLE_BYTES));
  return matches.find(({ name }) => /^UTF-(8|16)/.test(name))?.name ?? "windows-1252";
}

function decoderFor(start: Uint8Array): (chunk: Uint8Array) => string {
  const encoding = encodingOf(start);
  const decoder = encoding === "UTF-8" ? new StringDecoder() : new TextDecoder(encoding);
  return (chunk) => (decoder instanceof StringDecoder ? decoder.write(chunk) : decoder.decode(chunk, { stream: true }));
}

/** Decodes text as editors and Windows shells save it: UTF-8, UTF-16 with a byte order mark, or Windows-1252. */
export function decodeText(bytes: Buffer): string {
  return isAscii(bytes) ? bytes.toString("latin1") : decoderFor(bytes)(bytes).replace(BYTE_ORDER_MARK, "");
}

/** Returns the text, unless its zero bytes show that it is in an encoding that sage does not read. */
export function requireText(text: string, path: string): string {
  if (!text.slice(0, 8).includes("\0")) return text;
  throw new SageError(`${path}: the file is binary, in UTF-32, or in UTF-16 with no byte order mark; save it as UTF-8`);
}

export async function readText(path: string): Promise<string> {
  return requireText(decodeText(await readFile(path)), path);
}

/** Yields the lines of a stream that are not blank. The first chunk that is not ASCII decides the encoding. */
export async function* decodeLines(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
): AsyncGenerator<{ line: number; text: string }> {
  const decodeAscii = decoderFor(new Uint8Array());
  let decode = decodeAscii;
  let unfinished = "";
  let line = 1;
  for await (const chunk of chunks) {
    if (decode === decodeAscii && !isAscii(chunk)) decode = decoderFor(chunk);
    const pieces = decodedPieces(chunk, decode);
    if (line === 1 && !unfinished) pieces[0] = pieces[0]?.replace(BYTE_ORDER_MARK, "") ?? "";
    for (const [position, piece] of pieces.entries()) {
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

/** Splits a chunk at its newlines. One character beyond Latin-1 slows all of its string, so each line is decoded alone. */
function decodedPieces(chunk: Uint8Array, decode: (chunk: Uint8Array) => string): string[] {
  const pieces = [""];
  for (let from = 0; from < chunk.length; ) {
    const to = chunk.indexOf(0x0a, from) + 1 || chunk.length;
    const [rest = "", ...next] = decode(chunk.subarray(from, to)).split("\n");
    pieces.push(pieces.pop() + rest, ...next);
    from = to;
  }
  return pieces;
}
