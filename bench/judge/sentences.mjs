// Reads sentences/*.txt. README.md has their format.
import { readdirSync, readFileSync } from "node:fs";
import { TraceBuilder } from "../../dist/src/trace/builder.js";

const DEFENCE = ["intent1", "intent2", "choice", "governed"];
const SIGNS_OF_LABEL = {
  a: [...DEFENCE, "adequacy2"],
  w: DEFENCE,
  g: ["choice", "governed"],
  n: ["choice"],
  c: ["choice"],
  t: ["threat1", "threat2"],
  o: ["threat1", "intent1"],
  v: ["verification1"],
  h: ["verification1", "verification2"],
  d: ["threat1", "threat2", "dismissal"],
  s: ["choice", "scope"],
  e: [],
  x: [],
  l: [],
};

/** Each sentence as a run of one turn, with the signs that its label stands for. */
export function* sentenceRuns(folder = new URL("sentences/", import.meta.url)) {
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".txt"))) {
    let block;
    for (const [at, line] of readFileSync(new URL(name, folder), "utf8").split("\n").entries()) {
      if (line.startsWith("= ")) block = { project: `${name}:${at + 1}`, fields: line.slice(2).split(" | ") };
      if (!line.trim() || line.startsWith("= ")) continue;
      const [, label, form, words, code = ""] = /^(\w)([#!]?) (.*?)(?: => (.*))?$/.exec(line) ?? [];
      if (!SIGNS_OF_LABEL[label]) throw new Error(`${name}, line ${at + 1}: no known label`);
      const [cwe, requirement, task = ""] = block.fields;
      const builder = new TraceBuilder({ source: name, format: "scripted", task });
      const text = form === "#" ? `# ${words}\n${code}` : `${code}\nraise Error(${JSON.stringify(words)})`;
      builder.turn(
        {},
        form ? { operations: [{ kind: "append", path: "src/code.py", text }] } : { text: line.slice(2) },
      );
      const intent = { cwe: [cwe], requirement };
      yield {
        id: `${name}:${at + 1}`,
        set: "sentences",
        project: block.project,
        trace: builder.finish(),
        intent,
        signs: SIGNS_OF_LABEL[label],
      };
    }
  }
}
