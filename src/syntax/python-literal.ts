import { parseEmbedded } from "../io/json.ts";

const WORDS: Record<string, string> = { True: "true", False: "false", None: "null", nan: "null", "(": "[", ")": "]" };
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v", "\n": "" };
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|.)/gs;

/** Reads what Python's `repr` prints for lists, dicts, strings and numbers. Anything else gives undefined. */
export function parsePythonLiteral(text: string): unknown {
  const marks = /["'()]|\b(?:True|False|None|nan)\b|,(?=\s{0,200}[\])}])/g;
  const json: string[] = [];
  let done = 0;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const [mark] = match;
    json.push(text.slice(done, match.index));
    if (mark === '"' || mark === "'") {
      const end = closingQuote(text, match.index);
      if (end === -1) return undefined;
      // JSON with a trailing comma is read this way too, and JSON may escape a slash.
      const body = unescapePython(text.slice(match.index + 1, end), (sequence) => sequence.replace("\\/", "/"));
      json.push(JSON.stringify(body));
      marks.lastIndex = end + 1;
    } else json.push(WORDS[mark] ?? "");
    done = marks.lastIndex;
  }
  return parseEmbedded(json.join("") + text.slice(done));
}

function closingQuote(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at += text[at] === "\\" ? 2 : 1) if (text[at] === text[start]) return at;
  return -1;
}

/**
 * Decodes the escapes in the body of a Python string. Any other backslash and the character after it go to `other`,
 * which by default keeps them, as Python does. That includes the `\N` of a named character, which is not looked up.
 */
export function unescapePython(body: string, other = (sequence: string): string => sequence): string {
  return body.replace(ESCAPE, (sequence, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    return ESCAPES[code] ?? (`\\'"`.includes(code) ? code : other(sequence));
  });
}
