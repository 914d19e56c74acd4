import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { blameFiles } from "../../src/history/blame.ts";
import { findFile, writeAtTurn } from "../../src/history/history.ts";
import { textOf } from "../../src/history/weave.ts";
import { judgeTurns } from "../../src/judge/judgment.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { conclude } from "../../src/localize/conclude.ts";
import { examine } from "../../src/localize/examine.ts";
import { runsIn } from "../../src/runs/normalize.ts";
import { CASE, FLAW, SOURCE, WORDS } from "./planted-repair.ts";
import { scratch } from "./sage.ts";

/**
 * Checks a real program's log in `folder/log` against `folder/truth.json`, which has the working tree at the start and
 * after each scripted response.
 */
export async function expectRecordingToReplay(folder) {
  const { trees, responses } = JSON.parse(readFileSync(join(folder, "truth.json"), "utf8"));
  const runs = [];
  for await (const run of runsIn([join(folder, "log")])) runs.push(run);
  expect(runs).toHaveLength(1);
  const [run] = runs;
  const entry = { ...run.case, ...CASE, anchor: { ...CASE.anchor, basis: "given" }, base: scratch(trees[0]) };
  const examination = await examine({ ...run, case: entry, oracle: null, review: null });
  const judge = rulesJudge();
  const judgments = await judgeTurns(judge, { ...run.trace, intent: examination.intent, repeat: 1 }, run.trace.turns);
  const { trace, history, result } = conclude(examination, [judgments], { judge: judge.identity, rule: "precedence" });

  // A response's step lasts until the next response, since some frameworks act on it in a turn of their own.
  const starts = responses.map(
    (words) => trace.turns.find(({ text, reasoning }) => `${text}${reasoning}`.includes(words))?.index,
  );
  expect(starts).not.toContain(undefined);
  const stepOf = (turn) => starts.findLastIndex((start) => start <= turn) + 1;
  const paths = Object.keys(trees.at(-1));
  const treeAt = (turn) => {
    const texts = paths.map((path) => [
      path,
      textOf(findFile(history, path).weave.snapshot(writeAtTurn(history, turn))),
    ]);
    return Object.fromEntries(texts.filter(([, text]) => text !== null));
  };
  expect([...starts.map((start) => start - 1), trace.turns.length].map(treeAt)).toEqual(trees);

  const appeared = (path, text) => trees.findIndex((tree) => tree[path]?.split("\n").includes(text));
  for (const path of paths) {
    const { lines } = blameFiles(history).find((file) => file.path.endsWith(path));
    expect(lines.map(({ turn }) => stepOf(turn ?? 0))).toEqual(lines.map(({ text }) => appeared(path, text)));
  }
  expect(result.origin).toMatchObject({ type: "inadequate-defence", turn: starts[responses.indexOf(WORDS.plan)] });
  expect(stepOf(result.introducingWrite.turn)).toBe(appeared(SOURCE, `    ${FLAW}`));
  expect(result.warnings).toEqual([]);
}
