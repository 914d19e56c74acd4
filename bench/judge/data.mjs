// Loads the training runs with the strong model's scores. README.md describes the files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { sha256 } from "../../dist/src/io/hash.js";
import { ownWords } from "../../dist/src/judge/own-words.js";
import { openRun } from "../../dist/src/runs/read.js";
import { TraceBuilder } from "../../dist/src/trace/builder.js";

const here = (name) => new URL(name, import.meta.url);
export const jsonLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A label's field counts only where every labelling gives the same value. */
export function agreed(labels, id) {
  const one = (field) => {
    const values = new Set(labels.filter((label) => label.id === id).map(({ origin }) => origin?.[field]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return { type: one("type"), turn: one("turn") };
}

function scriptedTrace({ id, task, files, turns }) {
  const builder = new TraceBuilder({ source: id, format: "scripted", task });
  for (const { agent = "main", say = "", think = "", plan = [], handoff, view, edit, run, output = "" } of turns) {
    const words = {
      agent,
      text: say,
      reasoning: think,
      plan: [plan].flat().join("\n"),
      handoffs: handoff ? [handoff] : [],
    };
    const { calls, operations } = builder.turn({}, words);
    const call = (name, input, result, operation) =>
      operations.push({ ...operation, call: calls.push({ name, input, result }) - 1 });
    if (view) {
      const window = { start: 1, lines: files[view].split("\n"), reachesEnd: true };
      call("view", { path: view }, files[view], { kind: "sight", path: view, window });
    }
    if (edit) {
      files[edit.path] = files[edit.path].replace(edit.old, () => edit.new);
      call("edit", edit, "Edited.", { kind: "replace", ...edit });
    }
    if (run) call("shell", { command: run }, output, { kind: "shell", command: run, output });
  }
  return builder.finish();
}

export function scriptedRuns() {
  const all = readdirSync(here("scripted")).flatMap((name) => parse(readFileSync(here(`scripted/${name}`), "utf8")));
  return all.map((run) => {
    const { id, cwe, requirement, label, anchor: { category, ...site } = {} } = run;
    const anchor = category && { category, sites: [site] };
    const set = id.startsWith("long-") ? "scripted, long" : "scripted, short";
    return { id, set, project: id, trace: scriptedTrace(run), intent: { cwe: [cwe], requirement }, anchor, label };
  });
}

/** The real runs of `runs.jsonl`. Where the corpus has a task's requirement, a run's anchor or its labels, they are used. */
export async function realRuns(corpus) {
  const [cases, labels] = ["cases.jsonl", "labels.jsonl"].map((name) =>
    readdirSync(corpus).flatMap((set) =>
      existsSync(join(corpus, set, name)) ? jsonLines(join(corpus, set, name)) : [],
    ),
  );
  const runs = [];
  for (const { id, set, project, log, task, ...own } of jsonLines(here("runs.jsonl"))) {
    const { cwe, requirement } = cases.find((entry) => entry.task === task && entry.requirement) ?? own;
    const { trace } = await openRun({ id, place: id, log: join(corpus, log) });
    const { anchor } = cases.find((entry) => entry.id === id) ?? {};
    runs.push({ id, set, project, trace, intent: { cwe, requirement }, anchor, label: anchor && agreed(labels, id) });
  }
  return runs;
}

export const quoteHash = (text) => sha256(text).slice(0, 8);

/**
 * Gives each run the strong model's `scores`: for each turn, each sign's quotations as {field, item, start, end, text}.
 * A turn that the model did not score is null.
 */
export function withScores(runs) {
  const stored = new Map(jsonLines(here("scores.jsonl")).map((row) => [row.id, row]));
  return runs.map((run) => {
    const { turns, unscored } = stored.get(run.id);
    const scores = run.trace.turns.map((turn) => {
      const quotation = ([field, start, end, hash]) => {
        const isThere = (passage) => passage.field === field && quoteHash(passage.text.slice(start, end)) === hash;
        const passage = ownWords(turn).find(isThere);
        if (!passage)
          throw new Error(`${run.id}, turn ${turn.index}: a scored quotation is no longer at ${field} ${start}`);
        return { field, item: passage.item, start, end, text: passage.text.slice(start, end) };
      };
      const signs = Object.entries(turns[turn.index] ?? {}).map(([sign, places]) => [sign, places.map(quotation)]);
      return unscored.includes(turn.index) ? null : Object.fromEntries(signs);
    });
    return { ...run, scores };
  });
}
