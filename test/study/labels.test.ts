import { join } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/io/journal.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { jsonLines, scratch } from "../support/sage.ts";

const subject = { id: "c", isBare: false, log: { hash: "h" } };
const by = (annotator, fields) => ({ id: "c", annotator, kind: "person", fields: { logHash: "h" }, ...fields });

test("each field is set, retracted, undone and redone by itself, and another process sees the same", () => {
  const path = join(scratch(), "journal.jsonl");
  const labels = labelsOf(new Journal(path));
  labels.put([by("ann", { ruling: "true-positive" })]);
  labels.put([by("bob", { ruling: "false-positive" })]);
  labels.put([by("ann", { provenance: "inherited" })]);
  expect(labels.reviewOf(subject, null)).toEqual({ annotator: "bob", ruling: "false-positive", anchor: null });
  labels.retract(labels.on(subject).slice(0, 1));
  expect(labels.all().map(({ annotator }) => annotator)).toEqual(["bob"]);
  for (const change of ["undo", "undo", "undo", "redo"]) labels[change](labels.steps(subject, "ann")[change]);
  expect(labelsOf(new Journal(path)).all()).toEqual([
    by("ann", { ruling: "true-positive" }),
    by("bob", { ruling: "false-positive" }),
  ]);
  labels.put([by("ann", { note: "A new change ends the chance to redo." })]);
  expect(labels.steps(subject, "ann").redo).toBeUndefined();
});

test("whole labels of the first journal version become events, with their undos and retractions", () => {
  const changes = [
    { put: [by("ann", { ruling: "true-positive" }), by("eve", { ruling: "partial" })] },
    { put: [by("bob", { ruling: "false-positive", note: "no" })] },
    { put: [by("ann", { ruling: "true-positive", origin: null })] },
    { put: [by("bob", { ruling: "false-positive" })] },
    { put: [by("bob", { ruling: "partial" })] },
    { undo: { id: "c", annotator: "bob" } },
    { retract: [{ id: "c", annotator: "eve" }] },
    { put: "no list" },
  ];
  const lines = changes.map((value, at) => ({ version: 1, kind: "labels", key: String(at), value }));
  const journal = new Journal(join(scratch({ j: jsonLines(lines) }), "j"));
  const labels = labelsOf(journal);
  expect(labels.on(subject)).toEqual([
    by("ann", { ruling: "true-positive", origin: null }),
    by("bob", { ruling: "false-positive" }),
  ]);
  expect(labels.reviewOf(subject, null).annotator).toBe("bob");
  expect(labels.on({ ...subject, log: { hash: "another" } })).toEqual([]);
  expect(journal.damagedLines).toEqual([8]);
});
