import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { RULINGS, type Ruling } from "../../../confirm/review.ts";
import type { Provenance } from "../../../history/introduction.ts";
import type { Decision } from "../../../review/decision.ts";
import { PROVENANCES } from "../../../study/label-values.ts";
import type { CaseView } from "../view.ts";
import { useKeys } from "./keys.ts";
import { KindName } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { KIND_ORDER, KINDS, type Kind, titled } from "./vocabulary.ts";

export type Decide = (decision: Decision) => Promise<unknown>;

export function ReviewPanel({
  view,
  saving,
  decide,
}: {
  view: CaseView;
  saving: string | Error;
  decide: Decide;
}): VNode {
  const { label, row } = view;
  const result = view.answer?.result;
  // The note has its own state, so that the server's reply to another decision does not wipe what is being typed.
  const [note, setNote] = useState(label?.note ?? "");
  useLayoutEffect(() => setNote(label?.note ?? ""), [label?.note]);
  const rule = (ruling: Ruling) => () => decide({ kind: "ruling", ruling: label?.ruling === ruling ? null : ruling });
  const undo = (): Promise<unknown> => decide({ kind: "undo" });
  useKeys({ 1: rule("true-positive"), 2: rule("partial"), 3: rule("false-positive"), z: label ? undo : undefined });
  const turns = Array.from({ length: row.turns ?? 0 }, (_, at): [string, string] => [String(at + 1), `Turn ${at + 1}`]);
  const write = label?.introducingWrite;
  return (
    <aside class="card review" aria-label="Your review">
      <fieldset class="choices">
        <legend>Is the flaw real?</legend>
        {RULINGS.map((ruling) => (
          <button type="button" key={ruling} aria-pressed={label?.ruling === ruling} onClick={rule(ruling)}>
            {titled(ruling)}
          </button>
        ))}
      </fieldset>
      {result && (
        <p class="standing">
          <span>
            sage says:{" "}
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
        value={label?.provenance}
        options={PROVENANCES.map((name) => [name, titled(name)])}
        onChoose={(value) => decide({ kind: "provenance", provenance: value as Provenance | null })}
      />
      <Choice
        name="Introducing write"
        value={write === null ? "none" : write?.turn}
        options={[["none", "None"], ...turns]}
        onChoose={(value) =>
          decide({ kind: "write", turn: value === "none" || value === null ? value : Number(value) })
        }
      />
      <Choice
        name="Origin type"
        value={label?.origin === null ? "undetermined" : label?.origin?.type}
        options={KIND_ORDER.map((kind) => [kind, KINDS[kind].name])}
        onChoose={(value) => decide({ kind: "origin-type", type: value as Kind | null })}
      />
      <Choice
        name="Origin turn"
        value={label?.origin?.turn}
        options={turns}
        onChoose={(value) => decide({ kind: "origin-turn", turn: value === null ? null : Number(value) })}
      />
      <label>
        Note
        <textarea
          rows={2}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
          onBlur={() => note.trim() !== (label?.note ?? "") && decide({ kind: "note", note })}
        />
      </label>
      <div class="saving">
        <button type="button" onClick={undo} disabled={!label}>
          Undo
        </button>
        <span role="status" class={saving instanceof Error ? "notice" : undefined}>
          {saving instanceof Error ? saving.message : saving || "Each decision is saved at once."}
        </span>
      </div>
    </aside>
  );
}

interface ChoiceProps {
  name: string;
  value: string | number | undefined;
  options: [value: string, text: string][];
  onChoose(value: string | null): void;
}

function Choice({ name, value = "", options, onChoose }: ChoiceProps): VNode {
  return (
    <label>
      {name}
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
