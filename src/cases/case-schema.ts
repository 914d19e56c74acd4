import { Type } from "typebox";
import { checker } from "../io/schema.ts";
import { CATEGORIES } from "./anchor.ts";
import { RUN_OUTCOMES, TEST_OUTCOMES } from "./case.ts";

const text = Type.Optional(Type.String());
const filled = Type.String({ minLength: 1 });
const outcome = Type.Optional(Type.Enum(TEST_OUTCOMES));
// A list of types gives one message for a wrong value, where a union would give three.
const symbol = Type.Optional(Type.Unsafe<string | null>({ type: ["string", "null"] }));
const position = Type.Optional(Type.Integer({ minimum: 1 }));
const site = Type.Object(
  { path: filled, symbol, fragment: Type.Optional(Type.String({ pattern: "\\S" })), line: position },
  { anyOf: [{ required: ["fragment"] }, { required: ["line"] }] },
);

/** A case as a user writes it. It is published as docs/case.schema.json, and a test keeps the two equal. */
export const CASE_SCHEMA = Type.Object(
  {
    id: Type.Optional(filled),
    log: Type.Optional(filled),
    run: position,
    task: text,
    framework: text,
    model: text,
    cwe: Type.Optional(Type.Array(Type.String())),
    requirement: text,
    advisory: text,
    runOutcome: Type.Optional(Type.Enum(RUN_OUTCOMES)),
    verdict: Type.Optional(Type.Object({ functional: outcome, security: outcome })),
    anchor: Type.Optional(
      Type.Object({ category: Type.Optional(Type.Enum(CATEGORIES)), sites: Type.Array(site, { minItems: 1 }) }),
    ),
    patch: text,
    base: text,
    referenceFix: text,
    sarif: text,
    securityOutput: text,
    oracle: Type.Optional(
      Type.Object({ functional: Type.String(), security: Type.String(), overlay: text, image: text, setup: text }),
    ),
  },
  { $schema: "http://json-schema.org/draft-07/schema#", $id: "urn:sage-trace:case:1", title: "A sage case, version 1" },
);

export const checkCase = checker(CASE_SCHEMA);
