import { type Static, type TProperties, Type } from "typebox";
import { type Anchor, CATEGORIES, type Site } from "../cases/anchor.ts";
import { RULINGS } from "../confirm/review.ts";
import { SageError } from "../io/errors.ts";
import { checker, closed } from "../io/schema.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import type { CaseView, LineView } from "../report/html/view.ts";
import { type Field, fieldsOf } from "../store/label.ts";
import { PROVENANCES } from "../study/label-values.ts";
import { innermostSymbol, loadOutline } from "../syntax/symbols.ts";

const TURN = Type.Unsafe<number | null>({ type: ["integer", "null"], minimum: 1 });
const LINE = Type.Integer({ minimum: 0 });
/** What the page knew when it sent a decision. With these, it cannot overwrite what it has not seen. */
const CONTEXT = {
  /** The hash of the log that the page showed. */
  log: Type.Optional(Type.String()),
  /** The value that it showed for the field; for an undo or a redo, the step that it meant. */
  was: Type.Optional(Type.Unknown()),
  /** These name the page, and count its decisions. */
  tab: Type.Optional(Type.String()),
  count: Type.Optional(Type.Integer()),
};
const oneOrNull = <Value extends string>(values: readonly Value[]) =>
  Type.Unsafe<Value | null>({ enum: [...values, null] });
const decision = <Kind extends string, Fields extends TProperties>(kind: Kind, fields: Fields) =>
  closed({ kind: Type.Literal(kind), ...fields, ...CONTEXT });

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
  decision("redo", {}),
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

/** Lists the fields of the annotator's label that a decision changes. `undefined` clears one. */
export async function changesOf(
  decision: Exclude<Decision, { kind: "undo" | "redo" }>,
  view: CaseView,
  isBlind: boolean,
): Promise<[Field, unknown][]> {
  const { "origin-type": type, anchor: own } = fieldsOf(view.label);
  if ("turn" in decision && typeof decision.turn === "number" && decision.turn > (view.row.turns ?? 0))
    throw new SageError(`there is no turn ${decision.turn}: the run has ${view.row.turns ?? 0}`);
  const change = (fields: Partial<Record<Field, unknown>>): [Field, unknown][] =>
    Object.entries(fields).map(([field, value]) => [field as Field, value ?? undefined]);
  switch (decision.kind) {
    case "ruling": {
      const { anchor } = view;
      const isProposal = (of: Anchor | null | undefined): of is Anchor =>
        !!of && !["given", "person"].includes(of.basis);
      if (!decision.ruling) return change({ ruling: null, ...(isProposal(own) && { anchor: null }) });
      // A ruling is about one proposal, so it keeps that proposal from changing under it.
      const pinned = !isBlind &&
        isProposal(anchor) && { basis: anchor.basis, category: anchor.category, sites: anchor.sites };
      return change({ ruling: decision.ruling, ...(pinned && { anchor: pinned }) });
    }
    case "anchor":
      return change({ anchor: await correctedAnchor(decision, view) });
    case "provenance":
      return change({ provenance: decision.provenance });
    case "write":
      return change({ write: decision.turn });
    case "origin-type":
      return change({ "origin-type": decision.type, ...(decision.type === "undetermined" && { "origin-turn": null }) });
    case "origin-turn":
      return change({
        "origin-turn": decision.turn,
        "origin-quote": null,
        ...(type === "undetermined" && { "origin-type": null }),
      });
    case "note":
      return change({ note: decision.note.trim() || null });
  }
}

async function correctedAnchor(
  { path, first, last, category, further }: Extract<Decision, { kind: "anchor" }>,
  { files, anchor }: CaseView,
): Promise<Anchor> {
  const lines = files.find((file) => file.path === path)?.lines;
  const texts = lines?.map((line) => ("text" in line ? line.text : null));
  if (!texts) throw new SageError(`the run's final code has no file ${path}`);
  const chosen = texts.slice(first, last + 1);
  if (last >= texts.length || chosen.includes(null))
    throw new SageError("the selection runs into lines that the log does not show; select known lines only");
  const fragment = chosen.join("\n").trim();
  if (!fragment) throw new SageError("the selection holds no code; select the lines that show the flaw");
  const outline = await loadOutline(path);
  const symbols = outline(texts.map((text) => text ?? "").join("\n"));
  // The number tells the selected line from an equal one elsewhere in the file.
  const line = (lines?.[first + chosen.findIndex((text) => text?.trim())] as LineView | undefined)?.number ?? undefined;
  const site: Site = { path, symbol: innermostSymbol(symbols, first)?.name ?? null, fragment, line };
  const earlier = further ? (anchor?.sites ?? []) : [];
  const isListed = earlier.some(
    (other) => other.path === path && other.fragment === fragment && (other.line ?? line) === line,
  );
  return { basis: "person", category, sites: isListed ? earlier : [...earlier, site] };
}
