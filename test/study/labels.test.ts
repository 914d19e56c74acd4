import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Journal } from "../../src/io/journal.ts";
import { labelsOf } from "../../src/store/labels.ts";

test("labels are amended, retracted and undone, and another process sees the same", () => {
  const path = join(mkdtempSync(join(tmpdir(), "sage-labels-")), "journal.jsonl");
  const labels = labelsOf(new Journal(path));
  const first = { id: "c", annotator: "first", kind: "person" } as const;
  labels.amend({ ...first, ruling: "partial" });
  labels.amend({ id: "c", annotator: "second", kind: "model", origin: null });
  labels.amend({ ...first, provenance: "inherited" });
  expect(labels.forCase("c").at(-1)).toEqual({ ...first, ruling: "partial", provenance: "inherited" });
  labels.retract([first]);
  expect(labels.get("c", "first")).toBeUndefined();
  expect([labels.undo("c", "first"), labels.undo("c", "first"), labels.undo("c", "nobody")]).toEqual([
    true,
    true,
    false,
  ]);
  expect(labelsOf(new Journal(path)).all()).toEqual([
    { ...first, ruling: "partial" },
    { id: "c", annotator: "second", kind: "model", origin: null },
  ]);
});
