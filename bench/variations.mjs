// Makes a study of any size out of a small corpus.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

/** A number in letters, so that a word with it added is still one word. */
export function tagOf(number) {
  return number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
}

/** Renaming common words changes the task, the agent's words and the code alike, so that no two runs are the same. */
function variation(number) {
  const tag = tagOf(number);
  return { tag, vary: (text) => text.replace(/\b(self|project|method|value)\b/g, `$1${tag}`) };
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return Buffer.byteLength(text);
}

/** Writes variations of a case file, or of a folder of benchmark runs, into `folder` until they hold `megabytes`. */
export function writeVariations(source, folder, megabytes) {
  const copy = statSync(source).isDirectory() ? copyRuns : copyCases;
  for (let number = 0, bytes = 0; bytes < megabytes * 1e6; number += 1)
    bytes += copy(source, folder, variation(number));
}

function copyCases(source, folder, { tag, vary }) {
  let bytes = 0;
  const lines = readFileSync(source, "utf8").trim().split("\n");
  const cases = lines.map((line, at) => {
    const { patch, ...entry } = JSON.parse(line);
    const log = `logs/${at}.json`;
    bytes += write(join(folder, tag, log), vary(readFileSync(resolve(dirname(source), entry.log), "utf8")));
    return `${vary(JSON.stringify({ ...entry, id: `${entry.id}-${tag}`, log }))}\n`;
  });
  write(join(folder, tag, "cases.jsonl"), cases.join(""));
  return bytes;
}

function copyRuns(source, folder, { tag, vary }) {
  let bytes = 0;
  for (const path of filesIn(source)) {
    const text = readFileSync(path, "utf8");
    const name = relative(source, path);
    bytes += write(join(folder, `${tag}-${name}`), basename(path).includes("summary") ? text : vary(text));
  }
  return bytes;
}

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}
