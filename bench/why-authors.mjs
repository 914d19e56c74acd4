// Measures `sage why` on a repository whose commits name their agents' logs in an Entire-Checkpoint trailer, such as
// entireio/cli. The trailers are the truth only: sage is given the logs and the code.
// usage: node bench/why-authors.mjs CLONE LOGS FROM TO [--list]      after a build
// LOGS is a checkout of the branch entire/checkpoints/v1. Lines are sampled from the commits between the two dates.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { sha256 } from "../dist/src/io/hash.js";
import { parseDiff } from "../dist/src/syntax/diff.js";
import { why } from "../dist/src/why/why.js";

const SAMPLE = 300;
const [clone, logs, from, to, listing] = process.argv.slice(2);
const git = (...args) => execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", maxBuffer: 2 ** 30 });
const squeezed = (text) => text.replace(/\s+/g, "");
const wordsOf = (text) => text.match(/\w+/g) ?? [];
const memo =
  (work, known = new Map()) =>
  (key) =>
    known.get(key) ?? known.set(key, work(key)).get(key);

/** Reads Claude Code's records directly, so that the truth owes nothing to sage's readers. */
function readLog(path) {
  const text = readFileSync(join(logs, path), "utf8");
  const [session, start] = [/"sessionId": ?"(.+?)"/, /"timestamp": ?"(.+?)"/].map((field) => field.exec(text)?.[1]);
  const added = new Map();
  for (const record of text.split("\n").filter((line) => /"name":"(Edit|MultiEdit|Write)"/.test(line))) {
    try {
      const { message, timestamp } = JSON.parse(record);
      for (const { input } of message.content.filter((block) => block.input?.file_path)) {
        for (const edit of input.edits ?? [input]) {
          const old = (edit.old_string ?? "").split("\n").map(squeezed);
          for (const line of (edit.new_string ?? edit.content ?? "").split("\n").map(squeezed)) {
            const key = `${basename(input.file_path)} ${line}`;
            if (!old.includes(line) && !added.has(key)) added.set(key, Date.parse(timestamp));
          }
        }
      }
    } catch {
      // Some records were cut short when their secrets were taken out.
    }
  }
  return { path, session, start, added, size: text.length, checkpoint: path.replace("/", "").slice(0, 12) };
}

function sample() {
  const all = readdirSync(logs, { recursive: true })
    .filter((path) => path.endsWith("full.jsonl"))
    .map(readLog);
  const longest = [...new Map(all.toSorted((a, b) => a.size - b.size).map((log) => [log.session, log])).values()];
  const commitOf = memo((id) => {
    const [time, trailer] = git("log", "-1", "--format=%ct %(trailers:key=Entire-Checkpoint,valueonly)", id)
      .trim()
      .split(" ");
    const files = parseDiff(git("show", "--format=", "-U0", "-M", "--first-parent", id));
    const removed = new Set(files.flatMap(({ hunks }) => hunks.flatMap(({ before }) => before.map(squeezed))));
    return {
      id,
      time: time * 1000,
      trailer,
      files,
      removed,
      logs: all.filter(({ checkpoint }) => trailer?.includes(checkpoint)),
    };
  });
  const blame = (...args) =>
    [
      ...git("blame", "--line-porcelain", ...args).matchAll(/^(\w{40}) (\d+) (\d+)[\s\S]*?^filename (.*)\n\t(.*)/gm),
    ].map(([, id, number, line, name, text]) => ({ commit: commitOf(id), number: Number(number), line, name, text }));
  /** The removed line of the same hunk that shares the most words with a line, if it shares half of them. */
  const replaced = ({ commit, name, number, text }) => {
    const file = commit.files.find(({ path }) => path === name);
    const hunk = file?.hunks.find(({ newStart, after }) => newStart <= number && number < newStart + after.length);
    const share = (old) =>
      wordsOf(old).filter((word) => wordsOf(text).includes(word)).length /
      Math.max(wordsOf(old).length, wordsOf(text).length);
    const [old] = (hunk?.before ?? []).filter((line) => share(line) >= 0.5).sort((a, b) => share(b) - share(a));
    return old && { old, path: file.oldPath, number: hunk.start + hunk.before.indexOf(old) };
  };
  const typedIn =
    ({ name, text }) =>
    (log) =>
      log.added.has(`${basename(name)} ${squeezed(text)}`);
  const isNew = (line) => !line.commit.removed.has(squeezed(line.text)) && !replaced(line);
  const isAgents = (line) => isNew(line) && line.commit.logs.some(typedIn(line));

  const lines = git("ls-files", "*.go")
    .trim()
    .split("\n")
    .flatMap((path) => blame("HEAD", "--", path).map((line) => ({ ...line, id: `${path}:${line.line}` })))
    .filter(({ text }) => squeezed(text).length >= 8)
    .map((line) => ({ ...line, order: sha256(line.id) }))
    .sort((a, b) => a.order.localeCompare(b.order));
  const inPeriod = lines.filter(({ commit }) => commit.time >= Date.parse(from) && commit.time < Date.parse(to));
  const texts = longest
    .sort((a, b) => a.start?.localeCompare(b.start))
    .map(({ session, path }) => [session, readFileSync(join(logs, path))]);
  const search = (text) => texts.find(([, bytes]) => bytes.includes(JSON.stringify(text.trim()).slice(1, -1)))?.[0];
  const groups = { written: [], reformatted: [], extended: [], read: [] };
  const add = (group, line, truth) =>
    groups[group].length < SAMPLE &&
    groups[group].push({
      id: line.id,
      text: line.text,
      sessions: truth?.commit.logs.map(({ session }) => session) ?? [],
      commit: truth?.commit.id,
      searched: search(line.text),
    });
  for (const line of inPeriod) {
    const earlier = replaced(line);
    const isTypedBefore = (log) => log.added.get(`${basename(line.name)} ${squeezed(line.text)}`) < line.commit.time;
    if (isAgents(line)) add("written", line, line);
    else if (earlier) {
      const isSame = squeezed(earlier.old) === squeezed(line.text);
      const isExtended =
        wordsOf(earlier.old).length < wordsOf(line.text).length &&
        wordsOf(earlier.old).every((word) => wordsOf(line.text).includes(word));
      const [before] =
        isSame || isExtended ? blame(`-L${earlier.number},+1`, `${line.commit.id}^`, "--", earlier.path) : [];
      if (before && isAgents(before)) add(isSame ? "reformatted" : "extended", line, before);
    } else if (
      groups.read.length < SAMPLE &&
      !line.commit.trailer &&
      isNew(line) &&
      !longest.some(isTypedBefore) &&
      search(line.text)
    )
      add("read", line);
  }
  return { groups, sessions: Object.fromEntries(all.map(({ path, session }) => [path, session])) };
}

const store = join(tmpdir(), "sage-why-authors");
const kept = `${store}-${sha256([clone, logs, from, to].join()).slice(0, 8)}.json`;
if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(sample()));
const { groups, sessions } = JSON.parse(readFileSync(kept, "utf8"));
for (const [group, lines] of Object.entries(groups)) {
  lines.sort((a, b) => a.id.localeCompare(b.id));
  const { results } = await why(
    lines.map(({ id }) => id),
    { repo: clone, logs: [logs], store },
  );
  const figures = {
    group,
    lines: lines.length,
    right: 0,
    wrong: 0,
    uncertain: 0,
    "not-in-logs": 0,
    searchRight: 0,
    searchWrong: 0,
  };
  for (const [at, { traced, source, reason }] of results.entries()) {
    const line = lines[at];
    const isRight = source && line.sessions.includes(sessions[relative(logs, source)]);
    const outcome = traced.author !== "agent" ? traced.author : isRight ? "right" : "wrong";
    figures[outcome] += 1;
    figures[line.sessions.includes(line.searched) ? "searchRight" : "searchWrong"] += Number(Boolean(line.searched));
    if (listing && outcome !== (group === "read" ? "not-in-logs" : "right"))
      console.log(
        outcome,
        line.id,
        line.commit?.slice(0, 7),
        traced.commit?.slice(0, 7),
        line.text.trim().slice(0, 70),
        "|",
        source ?? reason.slice(0, 160),
      );
  }
  console.log(JSON.stringify(figures));
}
