import type { Language } from "../../languages/language.ts";

/** Maps each imported name to what it stands for, such as `ET` to `xml.etree.ElementTree`. */
export function importedNames(statements: readonly Texts[], language: Language | undefined): Map<string, string> {
  return new Map(statements.flatMap(({ code }) => language?.imports?.names?.(code) ?? []));
}

export interface Texts {
  code: string;
  bare: string;
}

/** Gives a function that writes a statement's imported names in full, so that an alias hides no sink. */
export function qualifier(statements: readonly Texts[], language: Language | undefined): (statement: Texts) => Texts {
  const names = importedNames(statements, language);
  const aliases = [...names].flatMap(([name, full]) => (name === full ? [] : name));
  return ({ code, bare }) => {
    if (!aliases.some((name) => bare.includes(name)) || /^(import|from)\b|\brequire\(/.test(bare))
      return { code, bare };
    const full = { code: "", bare: "" };
    let at = 0;
    for (const { 0: name, index } of bare.matchAll(/(?<![\w.$]|\bdef )[A-Za-z_$][\w$]*\b(?!\s*=[^=]|["'])/g)) {
      full.code += code.slice(at, index) + (names.get(name) ?? name);
      full.bare += bare.slice(at, index) + (names.get(name) ?? name);
      at = index + name.length;
    }
    return { code: full.code + code.slice(at), bare: full.bare + bare.slice(at) };
  };
}
