/** What each name that some statements import stands for: `ET` for `xml.etree.ElementTree`. */
export function importedNames(statements: readonly string[]): Map<string, string> {
  const names = new Map<string, string>();
  const add = (list: string, prefix: string): void => {
    for (const item of list.split(",")) {
      const [, name, alias] = /^[\s(]*([\w.$]+)(?:(?:\s+as\s+|\s*:\s*)([\w$]+))?[\s)]*$/.exec(item) ?? [];
      if (name) names.set(alias ?? name, prefix + name);
    }
  };
  for (const code of statements) {
    if (!/^(import|from|const|let|var)\s/.test(code)) continue;
    const script = /^(?:import|const|let|var)\s+(.+?)\s*(?:from\s*|=\s*require\()["'](?:node:)?([\w-]+)["']/.exec(code);
    const python = /^(?:from\s+(\S+)\s+)?import\s+([^"']+)$/.exec(code);
    if (script) {
      const [, bound = "", module = ""] = script;
      const whole = /^(?:\*\s*as\s+)?([\w$]+)/.exec(bound)?.[1];
      if (whole) names.set(whole, module.replaceAll("-", "_"));
      add(/\{(.*)\}/.exec(bound)?.[1] ?? "", `${module.replaceAll("-", "_")}.`);
    } else if (python) add(python[2] ?? "", python[1]?.match(/^\w/) ? `${python[1]}.` : "");
  }
  return names;
}

interface Texts {
  code: string;
  bare: string;
}

/** Gives a function that writes a statement's imported names in full, so that an alias hides no sink. */
export function qualifier(statements: readonly string[]): (statement: Texts) => Texts {
  const names = importedNames(statements);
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
