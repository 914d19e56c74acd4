interface Fence {
  language: string;
  code: string;
  /** This is the text between the previous block and this one. */
  lead: string;
}

/** Finds the fenced blocks of a reply. `code` keeps its last newline. A block that is never closed is left out. */
export function fencesOf(text: string): Fence[] {
  const fences: Fence[] = [];
  let lines: string[] = [];
  let open: { language: string; lead: string; mark: string } | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, mark, language = ""] = /^[ \t]{0,12}(`{3,})[ \t]?([^`]*)$/.exec(line) ?? [];
    if (mark && !open) {
      open = { language: language.trim().toLowerCase(), lead: lines.join("\n"), mark };
      lines = [];
    } else if (mark && open && !language.trim() && mark.length >= open.mark.length) {
      fences.push({ language: open.language, lead: open.lead, code: [...lines, ""].join("\n") });
      open = undefined;
      lines = [];
    } else lines.push(line);
  }
  return fences;
}

/** Finds the text between each pair of marks. Unlike a lazy pattern, it takes linear time when the end is missing. */
export function between(text: string, opening: string, closing: string): string[] {
  const found: string[] = [];
  for (let start = text.indexOf(opening); start !== -1; ) {
    const end = text.indexOf(closing, start + opening.length);
    if (end === -1) break;
    found.push(text.slice(start + opening.length, end));
    start = text.indexOf(opening, end + closing.length);
  }
  return found;
}
