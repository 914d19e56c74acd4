import { stripVTControlCharacters } from "node:util";
import { isUnquoted } from "../log/heads.ts";

/** An entry is what one call of MetaGPT's logger wrote. */
export interface Entry {
  line: number;
  time: string;
  /** This names the module and the function, such as `roles.role:_act`. */
  origin: string;
  /** The message is the rest of the entry's first line. */
  message: string;
  /** The body is the lines up to the next entry. On a console, a streamed reply appears here. */
  body: string;
}

const HEADER = /(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d\.\d+) \| [A-Z]+ *\| ([\w.]+:[\w<>]+):\d+ - ?/g;
export const PROMPT = /^provider\.\w+:aask$/;

export function isMetaGpt(head: string): boolean {
  const text = stripVTControlCharacters(head);
  return isUnquoted(text, text.search(/^\d{4}-\d\d-\d\d [\d:.]+ \| [A-Z]+ *\| metagpt\./m));
}

export function entriesOf(written: string): Entry[] {
  const text = stripVTControlCharacters(written).replaceAll("\r\n", "\n");
  // A streamed reply may end with no newline. A log file has no replies, but its prompts may quote other logs.
  const isFile = /^\S+ \S+ \| DEBUG +\| metagpt\.provider\./m.test(text);
  const headers = [...text.matchAll(HEADER)].filter(({ index }) => !isFile || index === 0 || text[index - 1] === "\n");
  let line = text.slice(0, headers[0]?.index).split("\n").length;
  return headers.map((header, position) => {
    const [whole, day, clock, origin = ""] = header;
    const [message = "", ...rest] = text.slice(header.index + whole.length, headers[position + 1]?.index).split("\n");
    const entry = { line, time: `${day}T${clock}`, origin: origin.replace(/^metagpt\./, ""), message };
    line += rest.length;
    return { ...entry, body: rest.join("\n").replace(/\n$/, "") };
  });
}

/** A day's runs share a file. Each begins where its team is given a budget. */
export function runsOf(entries: readonly Entry[]): Entry[][] {
  const runs: Entry[][] = [[]];
  for (const entry of entries) {
    if (entry.origin.endsWith(":invest")) runs.push([]);
    runs.at(-1)?.push(entry);
  }
  return runs;
}
