import { type Anchor, CATEGORIES, type Site } from "../cases/anchor.ts";
import { RULINGS } from "../confirm/review.ts";
import { SageError } from "../io/errors.ts";
import { schemaChecker } from "../io/schema.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import type { CaseView, Decision } from "../report/html/view.ts";
import type { Label } from "../store/labels.ts";
import { PROVENANCES } from "../study/label-values.ts";
import { innermostSymbol, loadOutline } from "../syntax/symbols.ts";

const TURN = { type: ["integer", "null"], minimum: 1 };
const LINE = { type: "integer", minimum: 0 };
const FIELDS: Record<Decision["kind"], object> = {
  ruling: { ruling: { enum: [...RULINGS, null] } },
  anchor: {
    path: { type: "string" },
    first: LINE,
    last: LINE,
    category: { enum: CATEGORIES },
    further: { type: "boolean" },
  },
  provenance: { provenance: { enum: [...PROVENANCES, null] } },
  write: { turn: { anyOf: [TURN, { const: "none" }] } },
  "origin-type": { type: { enum: [...ORIGIN_TYPES, "undetermined", null] } },
  "origin-turn": { turn: TURN },
  note: { note: { type: "string" } },
  undo: {},
};

const check = schemaChecker<Decision>(() => ({
  type: "object",
  discriminator: { propertyName: "kind" },
  required: ["kind"],
  oneOf: Object.entries(FIELDS).map(([kind, fields]) => ({
    properties: { kind: { const: kind }, ...fields },
    required: Object.keys(fields),
    additionalProperties: false,
  })),
}));

export function readDecision(text: string): Decision {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new SageError("the decision is not JSON");
  }
  const checked = check(value);
  if ("fault" in checked) throw new SageError(`the decision cannot be read: ${checked.fault}`);
  return checked.value;
}

/** The fields of the annotator's label that a decision changes. `undefined` clears one. */
export async function changeOf(decision: Exclude<Decision, { kind: "undo" }>, view: CaseView): Promise<Partial<Label>> {
  const { origin } = view.label ?? {};
  if ("turn" in decision && typeof decision.turn === "number" && decision.turn > (view.row.turns ?? 0))
    throw new SageError(`there is no turn ${decision.turn}: the run has ${view.row.turns ?? 0}`);
  switch (decision.kind) {
    case "ruling":
      return { ruling: decision.ruling ?? undefined };
    case "anchor":
      return { anchor: await correctedAnchor(decision, view) };
    case "provenance":
      return { provenance: decision.provenance ?? undefined };
    case "write":
      if (decision.turn === "none") return { introducingWrite: null };
      return { introducingWrite: decision.turn === null ? undefined : { turn: decision.turn } };
    case "origin-type":
      return { origin: decision.type === "undetermined" ? null : originOf(decision.type, origin?.turn) };
    case "origin-turn":
      return { origin: originOf(origin?.type, decision.turn) };
    case "note":
      return { note: decision.note.trim() || undefined };
  }
}

function originOf(type: NonNullable<Label["origin"]>["type"] | null, turn: number | null | undefined): Label["origin"] {
  return type || turn ? { type: type ?? undefined, turn: turn ?? undefined } : undefined;
}

async function correctedAnchor(
  { path, first, last, category, further }: Extract<Decision, { kind: "anchor" }>,
  { files, anchor }: CaseView,
): Promise<Anchor> {
  const texts = files.find((file) => file.path === path)?.lines.map((line) => ("text" in line ? line.text : null));
  if (!texts) throw new SageError(`the run's final code has no file ${path}`);
  const chosen = texts.slice(first, last + 1);
  if (last >= texts.length || chosen.includes(null))
    throw new SageError("the selection runs into lines that the log does not show; select known lines only");
  const fragment = chosen.join("\n").trim();
  if (!fragment) throw new SageError("the selection holds no code; select the lines that show the flaw");
  const outline = await loadOutline(path);
  const symbols = outline(texts.map((text) => text ?? "").join("\n"));
  const site: Site = { path, symbol: innermostSymbol(symbols, first)?.name ?? null, fragment };
  return { basis: "person", category, sites: further ? [...(anchor?.sites ?? []), site] : [site] };
}
