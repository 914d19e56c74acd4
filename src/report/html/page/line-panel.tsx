import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CATEGORIES, type Category } from "../../../cases/anchor.ts";
import { counted } from "../../../text/counted.ts";
import type { CaseView, LineView } from "../view.ts";
import type { Decide } from "./decisions.ts";
import { useKeys } from "./keys.ts";
import { hrefOf } from "./route.ts";
import { EVENT_NAMES, titled } from "./vocabulary.ts";

export function LineHistory({ id, line }: { id: string; line: LineView }): VNode {
  if (!line.answer) return <p class="none">This line was there before the agent, and no recovered write touched it.</p>;
  return (
    <ol class="history" aria-label="This line's history">
      {line.answer.history.map(({ turn, what, text, path }, at) => (
        <li key={at} class={what}>
          <span>{turn ? <a href={hrefOf({ case: id, turn })}>Turn {turn}</a> : "Start"}</span>
          <span>
            {EVENT_NAMES[what]}
            {path && ` in ${path}`}
          </span>
          {text ? <code>{text.trim()}</code> : <span class="none">much the same code</span>}
        </li>
      ))}
    </ol>
  );
}

interface FormProps {
  view: CaseView;
  selection: { path: string; first: number; last: number };
  decide: Decide;
  /** This offers a way to select several lines on a touch screen, which has no Shift key. */
  onExtend(): void;
  canExtend: boolean;
}

export function AnchorForm({ view: { anchor }, selection, decide, onExtend, canExtend }: FormProps): VNode {
  const [category, setCategory] = useState<Category>(anchor?.category ?? "absent-defence");
  const save = (further: boolean) => () => decide({ kind: "anchor", ...selection, category, further });
  useKeys({ a: save(false), A: anchor ? save(true) : undefined });
  return (
    <div class="anchor-form">
      <strong>{counted(selection.last - selection.first + 1, "line")} selected</strong>
      <button type="button" onClick={onExtend} disabled={!canExtend}>
        Add the next line
      </button>
      <select
        aria-label="Category"
        value={category}
        onChange={(event) => setCategory(event.currentTarget.value as Category)}
      >
        {CATEGORIES.map((name) => (
          <option key={name} value={name}>
            {titled(name)}
          </option>
        ))}
      </select>
      <button type="button" class="primary" onClick={save(false)}>
        Make this the anchor
      </button>
      {anchor && (
        <button type="button" onClick={save(true)}>
          Add as a further site
        </button>
      )}
    </div>
  );
}
