import { inflateSync } from "node:zlib";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BLOCK = /^GIT binary patch\n(literal|delta) (\d+)\n((?:.+\n)+)/m;
const MAX_BYTES = 256 << 20;

/** Applies one file's part of `git diff --binary`. Gives undefined if the part has no data, or the data do not fit. */
export function applyBinary(part: string, old: Buffer): Buffer | undefined {
  const [, kind, size, lines = ""] = BLOCK.exec(part) ?? [];
  try {
    const packed = Buffer.concat(lines.trimEnd().split("\n").map(fromBase85));
    const data = inflateSync(packed, { maxOutputLength: MAX_BYTES });
    if (data.length !== Number(size)) return undefined;
    return kind === "literal" ? data : applyDelta(data, old);
  } catch {
    return undefined;
  }
}

/** A line's first letter gives its number of bytes. */
function fromBase85(line: string): Buffer {
  const groups = line.slice(1).match(/.{5}/g) ?? [];
  const bytes = Buffer.alloc(groups.length * 4);
  for (const [at, group] of groups.entries()) {
    const value = [...group].reduce((sum, digit) => sum * 85 + DIGITS.indexOf(digit), 0);
    bytes.writeUInt32BE(value, at * 4);
  }
  return bytes.subarray(0, DIGITS.indexOf(line.charAt(0)) - 9);
}

/** A delta gives the old and the new size, and then copies from the old bytes or inserts new ones. */
function applyDelta(delta: Buffer, old: Buffer): Buffer | undefined {
  let at = 0;
  const size = (): number => {
    const byte = delta.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * size();
  };
  const field = (mask: number, width: number): number => {
    let value = 0;
    for (let place = 0; place < width; place++) if ((mask >> place) & 1) value += delta.readUInt8(at++) * 256 ** place;
    return value;
  };
  const [before, after] = [size(), size()];
  if (before !== old.length || after > MAX_BYTES) return undefined;
  const parts: Buffer[] = [];
  while (at < delta.length) {
    const step = delta.readUInt8(at++);
    const from = step < 128 ? at : field(step, 4);
    if (step < 128) at += step;
    parts.push(step < 128 ? delta.subarray(from, at) : old.subarray(from, from + (field(step >> 4, 3) || 0x10000)));
  }
  return Buffer.concat(parts, after);
}
