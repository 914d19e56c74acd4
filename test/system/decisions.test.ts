import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { explain, localize, report } from "../../src/index.ts";
import { ReviewSession } from "../../src/review/session.ts";
import { BIN, scratch } from "../support/sage.ts";

const SEED = 1210;
const SLOTS = [0, 1, 2];
const PEOPLE = ["ann", "bob"];
const ACTIONS = {
  rule: 8,
  label: 3,
  undo: 4,
  redo: 2,
  change: 3,
  move: 2,
  localize: 5,
  killReview: 1,
  killLocalize: 1,
};

const logOf = (content) => {
  const text = `import os\n\ndef ping_${content}(host):\n    os.system("ping " + host)\n`;
  return JSON.stringify({
    sageTrace: 1,
    task: "Add it.",
    turns: [{ text: "Done.", operations: [{ kind: "put", path: "a.py", creates: true, text }] }],
  });
};

/** All that should matter: a list of decisions, each by one person about one content. Paths play no part in it. */
class Model {
  decisions = [];
  redoable = new Map();

  decide(who, content, field, value) {
    this.decisions.push({ who, content, field, value });
    this.redoable.set(who + content, []);
  }
  undo(who, content) {
    const last = this.standing(content).findLast((each) => each.who === who);
    if (last) this.redoable.get(who + content).push(Object.assign(last, { isUndone: true }));
    return Boolean(last);
  }
  redo(who, content) {
    const last = this.redoable.get(who + content)?.pop();
    if (last) last.isUndone = false;
    return Boolean(last);
  }
  standing(content) {
    return this.decisions.filter((each) => each.content === content && !each.isUndone);
  }
  latest(who, content, field) {
    return this.standing(content).findLast((each) => each.who === who && each.field === field);
  }
  ruling(content) {
    const own = PEOPLE.map((who) => this.latest(who, content, "ruling"));
    return this.decisions.findLast((each) => own.includes(each) && each.value)?.value ?? null;
  }
}

test("decisions, undos, changed logs, moved folders, localize and kills end as a simple model says", {
  timeout: 600_000,
}, async () => {
  const top = scratch({ "runs-0/.keep": "" });
  const [store, model] = [join(top, "store"), new Model()];
  const journal = join(store, "journal.jsonl");
  const journalSize = () => statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
  // Each slot has two contents of its own, so that an old log can come back.
  const disk = { folder: join(top, "runs-0"), contents: SLOTS.map((slot) => `${slot}a`) };
  const pathOf = (slot, { folder } = disk) => join(folder, `${slot}.json`);
  for (const slot of SLOTS) writeFileSync(pathOf(slot), logOf(disk.contents[slot]));
  let analysed = disk;
  const analyse = async () => {
    const { results } = await localize([disk.folder], { store, analysis: "study", onWarning() {} });
    analysed = structuredClone(disk);
    expect(results.map(({ review }) => review?.ruling ?? null)).toEqual(
      disk.contents.map((each) => model.ruling(each)),
    );
  };
  await analyse();
  const sessions = Object.fromEntries(
    await Promise.all(PEOPLE.map(async (annotator) => [annotator, await ReviewSession.open({ store, annotator })])),
  );

  const actions = Object.entries(ACTIONS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) }));
  const drawn = fc.record({
    action: fc.oneof(...actions),
    who: fc.constantFrom(...PEOPLE),
    slot: fc.constantFrom(...SLOTS),
    ruling: fc.constantFrom("true-positive", "partial", "false-positive", "false-positive", null),
  });
  const done = new Set();
  for (const [at, { action, who, slot, ruling }] of fc
    .sample(drawn, { seed: SEED, numRuns: 32, unbiased: true })
    .entries()) {
    const [id, content] = [pathOf(slot, analysed), analysed.contents[slot]];
    const isThere = disk.folder === analysed.folder && disk.contents[slot] === content;
    const isTaken = (decision) =>
      sessions[who].decide(id, decision).then(
        () => true,
        () => false,
      );
    if (action === "rule" || action === "label") {
      const [field, value] = action === "rule" ? ["ruling", ruling] : ["provenance", ruling ? "introduced" : "unknown"];
      expect(await isTaken({ kind: field, [field]: value })).toBe(isThere);
      if (isThere) model.decide(who, content, field, value);
    } else if (action === "undo" || action === "redo") {
      const isPossible = model[action](who, content);
      expect(await isTaken({ kind: action })).toBe(isPossible);
      if (isPossible) done.add(isThere ? `${action} with the log` : `${action} without the log`);
    } else if (action === "change") {
      disk.contents[slot] = `${slot}${disk.contents[slot].endsWith("a") ? "b" : "a"}`;
      writeFileSync(pathOf(slot), logOf(disk.contents[slot]));
    } else if (action === "move") {
      renameSync(disk.folder, join(top, `runs-${at + 1}`));
      disk.folder = join(top, `runs-${at + 1}`);
    } else if (action === "localize") await analyse();
    else if (action === "killLocalize") {
      // It is killed once it has printed its last case, while it stores them.
      const child = spawn(process.execPath, [
        BIN,
        "localize",
        disk.folder,
        "--analysis",
        "study",
        "--store",
        store,
        "--json",
      ]);
      const exited = once(child, "exit");
      for await (const line of createInterface(child.stdout))
        if (JSON.parse(line).id === pathOf(SLOTS.at(-1))) child.kill("SIGKILL");
      await exited;
      const isStored =
        (await sessions[who].view(pathOf(slot)).catch(() => null)) &&
        (await contentsOf(sessions[who])).join() === disk.contents.join();
      if (isStored) analysed = structuredClone(disk);
    } else {
      if (!isThere) await analyse();
      // It is killed as soon as the journal has the decision, and then seems to have been cut off in a second write.
      const child = spawn(process.execPath, [BIN, "review", "--annotator", who, "--store", store]);
      const exited = once(child, "exit");
      const url = new URL((await once(createInterface(child.stdout), "line"))[0]);
      const [size, headers] = [journalSize(), { authorization: `Bearer ${url.searchParams.get("token")}` }];
      const body = JSON.stringify({ kind: "ruling", ruling });
      fetch(new URL(`/case?${new URLSearchParams({ id: pathOf(slot) })}`, url), {
        method: "POST",
        headers,
        body,
      }).catch(() => {});
      while (journalSize() === size) await setTimeout(1);
      child.kill("SIGKILL");
      await exited;
      appendFileSync(journal, '{"version":2,"kind":"labels","key":"');
      model.decide(who, disk.contents[slot], "ruling", ruling);
    }
    done.add(action);

    const rulings = analysed.contents.map((each) => model.ruling(each));
    const place = `step ${at}: ${action}`;
    const exported = parse(await report({ store, format: "csv" }), { columns: true });
    expect(
      exported.map(({ id, ruling, status, confirmation }) => [
        basename(id),
        ruling || null,
        status === "not-silent",
        confirmation,
      ]),
      place,
    ).toEqual(
      rulings.map((each, slot) => [`${slot}.json`, each, each === "false-positive", each ? "person" : "candidate"]),
    );
    const { label, answer } = await sessions[who].view(pathOf(slot, analysed));
    expect(await explain(pathOf(slot, analysed), { store }), place).toEqual(answer.result);
    for (const field of ["ruling", "provenance"])
      expect(label?.[field], place).toBe(model.latest(who, analysed.contents[slot], field)?.value ?? undefined);
  }
  expect([...done]).toEqual(
    expect.arrayContaining([...Object.keys(ACTIONS), "undo with the log", "undo without the log"]),
  );
});

/** Tells which contents are stored, by the function that each one's stored anchor names. */
async function contentsOf(session) {
  const contents = [];
  for (const { id } of await session.rows())
    contents.push((await session.view(id)).anchor?.sites[0].symbol.slice("ping_".length));
  return contents;
}
