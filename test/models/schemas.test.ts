import { expect, test } from "vitest";
import { ANCHOR_SCHEMA } from "../../src/confirm/anchors/ask-model.ts";
import { contentKey } from "../../src/io/hash.ts";
import { ANSWER_SCHEMA, QUOTE_SCHEMA } from "../../src/judge/answer-schema.ts";

// A schema is part of each stored answer's key, so a change to one would make users pay for their answers again.
test.each([
  ["turn", ANSWER_SCHEMA, "869f98c7b3e21dc11f88ffe9cadb0655c3d30d2489fc9a130a13cf3765f37b3c"],
  ["task-induced", QUOTE_SCHEMA, "56c732f8b696e6beb9b27ed0269e2e88f3fe62184ef6118b3a4ae8c4bb63df38"],
  ["anchor", ANCHOR_SCHEMA, "8c32e395f09dc3030ff67cc044ee9ef01d66342beda0831d215651583e0216a6"],
])("the schema of a %s answer keeps its released key", (_, schema, key) => {
  expect(contentKey(schema)).toBe(key);
});
