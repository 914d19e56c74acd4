import type { Span } from "./fragment.ts";

const NOT_CODE = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,4}'|^[ \t]*#(?:.*\\\r?\n)*.*/gm;
/** The parts of a function's head, from the margin to its body's brace. The type may be a macro, as in `API(int) f()`. */
const HEAD_PARTS = [
  /^(?=[A-Za-z_*])(?:[^\n;{}=()]|\([^\n;{}()]*\)(?= +[\w*])){0,200}?/,
  /(?<![\w:~])([\w:~]+(?:<[^\n;{}()]*>::[\w~]+)?)\s{0,80}/,
  /\((?:[^;{}()]|\((?:[^;{}()]|\([^;{}()]*\))*\))*\)(?! +(?!noexcept|throw|const|__)[\w* ]+\()/,
  // Qualifiers and initialisers may follow, or the parameters' declarations in the old style.
  /(?:[^;{}=\n]*(?:\n(?:[ \t:][^;{}=\n]*)?){0,12}|(?:\s+\w[^;{}()=\n]*;){1,12}\s*)\{/,
];
const HEAD = new RegExp(HEAD_PARTS.map(({ source }) => source).join(""), "gm");
/** So many empty lines stand for a part of the file that was never seen, in which the function may have ended. */
const GAP = 30;
const STATEMENT = /^(if|for|while|switch|return|sizeof|__attribute__)$/;
/** A return type on a line of its own, above the name. */
const TYPE_LINE = /^[A-Za-z_][^;{}()]*(?<![:,])$/;

/**
 * Finds the functions of C or C++ by their layout: a head that starts at the margin, down to the next brace at the margin.
 * Macros, `#if` branches and parts of a file that were never seen defeat a parser, but leave this intact.
 */
export function marginFunctions(code: string): (Span & { name: string })[] {
  const text = code.replace(NOT_CODE, (prose) => prose.replace(/[^\n]+/g, " "));
  const lines = text.split("\n");
  const breaksIn = (part: string): number => part.split("\n").length - 1;
  let [row, done] = [0, 0];
  const heads = [...text.matchAll(HEAD)].flatMap(({ 0: head, 1: name = "", index }) => {
    [row, done] = [row + breaksIn(text.slice(done, index)), index];
    const first = TYPE_LINE.test(lines[row - 1]?.trimEnd() ?? "") ? row - 1 : row;
    return STATEMENT.test(name) ? [] : [{ name, first, brace: row + breaksIn(head) }];
  });
  return heads.map(({ name, first, brace }, at) => {
    const rest = lines.slice(brace, heads[at + 1]?.first);
    const gap = rest.findIndex((line, at) => !line && rest.slice(at, at + GAP).join("") === "");
    const body = gap < 0 ? rest : rest.slice(0, gap);
    const end = /\}\s*$/.test(body[0] ?? "") ? 0 : body.findIndex((line) => line.startsWith("}"));
    const length = end >= 0 ? end : body.findLastIndex((line) => line.trim());
    return { name: name.replace(/<.*>/, "").replaceAll("::", "."), first, last: brace + Math.max(length, 0) };
  });
}
