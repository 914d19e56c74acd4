import { type Static, type TProperties, Type } from "typebox";
import { type Anchor, CATEGORIES, type Site } from "../cases/anchor.ts";
import { RULINGS } from "../confirm/review.ts";
import { SageError } from "../io/errors.ts";
import { checker, closed } from "../io/schema.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import type { CaseView } from "../report/html/view.ts";
import type { Label } from "../store/labels.ts";
import { PROVENANCES } from "../study/label-values.ts";
import { innermostSymbol, loadOutline } from "../syntax/symbols.ts";

const TURN = Type.Unsafe<number | null>({ type: ["integer", "null"], minimum: 1 });
const LINE = Type.Integer({ minimum: 0 });
const oneOrNull = <Value extends string>(values: readonly Value[]) =>
  Type.Unsafe<Value | null>({ enum: [...values, null] });
const decision = <Kind extends string, Fields extends TProperties>(kind: Kind, fields: Fields) =>
  closed({ kind: Type.Literal(kind), ...fields });

const DECISIONS = [
  decision("ruling", { ruling: oneOrNull(RULINGS) }),
  decision("anchor", {
    path: Type.String(),
    first: LINE,
    last: LINE,
    category: Type.Enum(CATEGORIES),
    further: Type.Boolean(),
  }),
  decision("provenance", { provenance: oneOrNull(PROVENANCES) }),
  decision("write", { turn: Type.Union([TURN, Type.Literal("none")]) }),
  decision("origin-type", { type: oneOrNull([...ORIGIN_TYPES, "undetermined"]) }),
  decision("origin-turn", { turn: TURN }),
  decision("note", { note: Type.String() }),
  decision("undo", {}),
];

/** One change that the review page sends. A null clears the field. */
export type Decision = Static<(typeof DECISIONS)[number]>;

const check = checker(
  Type.Unsafe<Decision>({
    type: "object",
    discriminator: { propertyName: "kind" },
    required: ["kind"],
    oneOf: DECISIONS,
  }),
);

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
