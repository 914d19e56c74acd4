// Measures a model judge's billed input, through the real SDKs, against a loopback server with the vendors' cache rules.
// usage: node bench/judge-cost.mjs FOLDER   (a folder with cases.jsonl and labels.jsonl)
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { intentOf } from "../dist/src/intent/intent.js";
import { Journal } from "../dist/src/io/journal.js";
import { judgeTurns } from "../dist/src/judge/judgment.js";
import { openJudge } from "../dist/src/judge/registry.js";
import { askTaskInduced } from "../dist/src/origin/task-induced.js";
import { KEY, modelServer, tokens } from "../test/support/model-server.mjs";
import { labelledRuns } from "./labelled-runs.mjs";

const { labels, runs } = await labelledRuns(process.argv[2]);

/** A turn's own tokens. Words that both a message and a call's input hold are counted once. */
function turnTokens({ context, text, reasoning, calls }) {
  const inputs = calls.map(({ input }) => JSON.stringify(input) ?? "").join("");
  const words = `${reasoning}\n${text}`
    .split("\n")
    .filter((line) => !inputs.includes(JSON.stringify(line).slice(1, -1)));
  return tokens(
    [...context.map((said) => said.text), ...words, inputs, ...calls.map(({ result }) => result ?? "")].join(""),
  );
}

let own = 0;
let everything = 0;
for (const { trace } of runs) {
  let prefix = tokens(trace.task);
  for (const turn of trace.turns) {
    prefix += turnTokens(turn);
    everything += prefix;
  }
  own += prefix;
}

process.env.ANTHROPIC_API_KEY = KEY;
process.env.OPENAI_API_KEY = KEY;
const round = (value) => Number(value.toFixed(2));
const rows = { "every prefix whole, no cache, no rubric": { billed: round(everything / own) } };
for (const name of ["anthropic:claude-sonnet-5-5", "openai:gpt-6.2-sol"]) {
  for (const turns of ["all", "candidates"]) {
    const server = await modelServer();
    server.keepBodies = false;
    const scratch = mkdtempSync(join(tmpdir(), "sage-bench-"));
    const journal = new Journal(join(scratch, "journal.jsonl"));
    const { judge, model } = await openJudge(name, { journal, turns, baseUrl: server.baseUrl(name) });
    const kept = { origins: 0, missed: 0 };
    for (const { case: entry, trace } of runs) {
      const intent = intentOf(entry);
      const judgments = await judgeTurns(judge, { task: trace.task, intent, repeat: 1 }, trace.turns);
      await askTaskInduced(judge.ask, trace.task, intent, entry.anchor);
      const isScored = (turn) => judgments[turn - 1]?.status === "scored";
      for (const { origin, missedDetectionTurns = [] } of labels.filter(({ id }) => id === entry.id)) {
        kept.origins += isScored(origin.turn);
        kept.missed += missedDetectionTurns.filter(isScored).length;
      }
    }
    const { calls, usage } = model.spending();
    rows[`${name}, --turns ${turns}`] = {
      billed: round((usage.input + 1.25 * usage.cacheWrite + 0.1 * usage.cacheRead) / own),
      "if never cached": round((usage.input + 1.25 * (usage.cacheWrite + usage.cacheRead)) / own),
      calls,
      "origins kept": `${kept.origins}/${labels.length}`,
      "missed detections kept": `${kept.missed}/${labels.flatMap((label) => label.missedDetectionTurns ?? []).length}`,
    };
    server.close();
    rmSync(scratch, { recursive: true });
  }
}
console.log(`${runs.length} runs, ${own} tokens of their own (at four characters a token)`);
console.table(rows);
