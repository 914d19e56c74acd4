import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RULINGS, type Ruling } from "../../../confirm/review.ts";
import type { Provenance } from "../../../history/introduction.ts";
import { fieldsOf, type Label } from "../../../store/label.ts";
import { PROVENANCES } from "../../../study/label-values.ts";
import { isDoubtful } from "../../caveats.ts";
import { KIND_ORDER, KINDS, type Kind } from "../../charts/series.ts";
import type { CaseRow, CaseView } from "../view.ts";
import { type Decide, saveNote, typeNote, useDecisions } from "./decisions.ts";
import { useKeys } from "./keys.ts";
import { KindName } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { titled } from "./vocabulary.ts";

interface Props {
  row: CaseRow;
  /** This is absent while the case opens. The keys work all the same. */
  view: CaseView | undefined;
  /** This is the turn that the timeline is at. */
  turn: string | undefined;
  decide: Decide;
}

const MAX_NOTE = 15_000;
const PROVENANCE_KEYS: Record<Provenance, string> = { introduced: "i", inherited: "h", unknown: "x" };
const TURN_FIELDS = { write: "Introducing write", "origin-turn": "Origin turn" };
type TurnField = keyof typeof TURN_FIELDS;

export function ReviewPanel({ row, view, turn, decide }: Props): VNode {
  const { draft, outcome, isSaving } = useDecisions();
  const [asked, setAsked] = useState<TurnField | null>(null);
  const note = useRef<HTMLTextAreaElement>(null);
  const result = view?.answer?.result;
  const fields = fieldsOf(view?.label);
  const rule = (ruling: Ruling) => () =>
    decide((now) => ({ kind: "ruling", ruling: now.ruling === ruling ? null : ruling }));
  useKeys({
    ...Object.fromEntries([
      ...RULINGS.map((ruling, at) => [at + 1, rule(ruling)]),
      ...KIND_ORDER.map((type, at) => [at + 4, () => decide({ kind: "origin-type", type })]),
      ...PROVENANCES.map((provenance) => [
        PROVENANCE_KEYS[provenance],
        () => decide({ kind: "provenance", provenance }),
      ]),
    ]),
    W: () => setAsked("write"),
    O: () => setAsked("origin-turn"),
    e: () => note.current?.focus(),
    z: () => decide({ kind: "undo" }),
    y: () => decide({ kind: "redo" }),
  });
  const turns = Array.from({ length: row.turns ?? 0 }, (_, at): [string, string] => [String(at + 1), `Turn ${at + 1}`]);
  const setTurn = (kind: TurnField, value: string | null): void =>
    decide(
      kind === "write" && (value === "none" || value === "0")
        ? { kind, turn: "none" }
        : { kind, turn: value ? Number(value) : null },
    );
  const turnChoice = (kind: TurnField, hint: string, options: [string, string][]): VNode =>
    asked === kind ? (
      <TurnPrompt
        name={`${TURN_FIELDS[kind]}: type its number${kind === "write" ? ", or 0 for none" : ""}`}
        suggested={turn}
        onClose={(value) => {
          setAsked(null);
          if (value !== undefined) setTurn(kind, value);
        }}
      />
    ) : (
      <Choice
        name={TURN_FIELDS[kind]}
        hint={hint}
        value={fields[kind]}
        options={options}
        onChoose={(value) => setTurn(kind, value)}
      />
    );
  return (
    <aside class="card review" aria-label="Your review">
      {view?.lapsed?.map((label, at) => (
        <p key={at} class="notice" role="note">
          <strong>For an older log, and not applied:</strong> {describe(label)}
        </p>
      ))}
      <fieldset class="choices">
        <legend>
          Is the flaw real? <kbd>1 2 3</kbd>
        </legend>
        {RULINGS.map((ruling) => (
          <button type="button" key={ruling} aria-pressed={fields.ruling === ruling} onClick={rule(ruling)}>
            {titled(ruling)}
          </button>
        ))}
      </fieldset>
      {result && (
        <p class="standing">
          {result.review?.ruling && result.review.annotator !== view.label?.annotator && (
            <strong>
              In force: {result.review.annotator}'s ruling, {titled(result.review.ruling).toLowerCase()}.{" "}
            </strong>
          )}
          <span>
            sage says{isDoubtful(result.origin) && ", doubtfully"}:{" "}
            {result.origin
              ? [<KindName key="kind" kind={result.origin.type} />, ` at turn ${result.origin.turn}`]
              : titled(result.status).toLowerCase()}
            {result.introducingWrite && `, written in turn ${result.introducingWrite.turn}`}.
          </span>{" "}
          <a href={hrefOf({ case: row.id, tab: "code", line: view.anchor && "flaw" })}>
            {view.anchor ? "Correct" : "Set"} the anchor
          </a>
        </p>
      )}
      <Choice
        name="Provenance"
        hint={Object.values(PROVENANCE_KEYS).join(" ")}
        value={fields.provenance}
        options={PROVENANCES.map((name) => [name, titled(name)])}
        onChoose={(value) => decide({ kind: "provenance", provenance: value as Provenance | null })}
      />
      {turnChoice("write", "W", [["none", "None"], ...turns])}
      <Choice
        name="Origin type"
        hint="4 5 6 7"
        value={fields["origin-type"]}
        options={KIND_ORDER.map((kind) => [kind, KINDS[kind].name])}
        onChoose={(value) => decide({ kind: "origin-type", type: value as Kind | null })}
      />
      {turnChoice("origin-turn", "O", turns)}
      <label>
        <span>
          Note <kbd>e</kbd>
        </span>
        <textarea
          ref={note}
          aria-label="Note"
          rows={2}
          maxLength={MAX_NOTE}
          value={draft?.id === row.id ? draft.text : (fields.note ?? "")}
          onInput={(event) => typeNote(row.id, event.currentTarget.value)}
          onBlur={saveNote}
        />
      </label>
      <div class="saving">
        {(["undo", "redo"] as const).map((kind) => (
          <button type="button" key={kind} onClick={() => decide({ kind })} disabled={!view?.steps?.[kind]}>
            {titled(kind)}
          </button>
        ))}
        <span role="status">{isSaving ? "Saving…" : (view && outcome) || "Each decision is saved at once."}</span>
      </div>
    </aside>
  );
}

function describe(label: Label): string {
  const { ruling, provenance, write, "origin-type": type, "origin-turn": turn, anchor, note } = fieldsOf(label);
  const said = [
    ruling,
    provenance,
    write && `write ${write}`,
    type,
    turn && `origin turn ${turn}`,
    anchor?.basis === "person" && "an anchor",
    note && `“${note}”`,
  ];
  return `${label.annotator} gave ${said.filter(Boolean).join(", ")}.`;
}

interface ChoiceProps {
  name: string;
  /** These keys set the field. */
  hint: string;
  value: string | number | undefined;
  options: [value: string, text: string][];
  onChoose(value: string | null): void;
}

function Choice({ name, hint, value = "", options, onChoose }: ChoiceProps): VNode {
  return (
    <label>
      <span>
        {name} <kbd>{hint}</kbd>
      </span>
      <select aria-label={name} value={String(value)} onChange={(event) => onChoose(event.currentTarget.value || null)}>
        <option value="">Not labelled</option>
        {options.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Asks for a turn's number. Enter takes it, or clears the field if there is none. Escape changes nothing. */
function TurnPrompt({
  name,
  suggested = "",
  onClose,
}: {
  name: string;
  suggested?: string;
  onClose(value?: string): void;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onClose(input.current?.value);
      }}
    >
      <label>
        {name}
        <input ref={input} type="number" min={0} defaultValue={suggested} onBlur={() => onClose()} />
      </label>
    </form>
  );
}
