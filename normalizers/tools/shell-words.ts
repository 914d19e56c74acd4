const TOKEN = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([\s\S])|([^\s'"\\;&|<>]+)|([ \t]+)/y;

/** Splits one simple command into words, or returns undefined if it has an operator, a second line or an open quote. */
export function splitWords(command: string): string[] | undefined {
  const text = command.trim();
  const words: string[] = [];
  let word: string | undefined;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const [piece, single, double, escaped, bare, space] = TOKEN.exec(text) ?? [];
    if (piece === undefined) return undefined;
    if (space === undefined && escaped !== "\n") {
      word = (word ?? "") + (single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? bare);
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

/** Joins a list of arguments into a command line. For `sh -c SCRIPT` and the like, it returns just the script. */
export function commandLine(words: readonly string[]): string {
  const [program = "", flag = "", script] = words;
  if (words.length === 3 && script && /(^|\/)(ba|z|da)?sh$/.test(program) && /^-l?c$/.test(flag)) return script;
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}
