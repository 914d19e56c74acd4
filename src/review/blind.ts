import type { Anchor } from "../cases/anchor.ts";
import type { CaseRow, CaseView, FileView, TurnView } from "../report/html/view.ts";
import { inOrder } from "../study/table.ts";

// Blind review is sent only what these functions name, so a field that is added to a view stays behind until it is listed here.

export function blindRow({ id, task, framework, model, cwe, turns, reviewed, review }: CaseRow): CaseRow {
  return { id, task, framework, model, cwe, turns, reviewed, review, answer: null };
}

export function blindView(view: CaseView): CaseView {
  const { row, source, intent, anchor, unavailable, task, turns, files } = view;
  const isFlawed = ({ lines }: FileView): number => Number(lines.some((line) => "text" in line && line.site === 0));
  return {
    ...{ row: blindRow(row), source, unavailable, task, answer: null },
    intent: intent && { cwe: intent.cwe, requirement: intent.requirement, basis: intent.basis },
    anchor: anchor && blindAnchor(anchor),
    turns: turns.map(blindTurn),
    files: files.toSorted((a, b) => isFlawed(b) - isFlawed(a) || inOrder(a.path, b.path)).map(blindFile),
  };
}

/** A category such as `removed-defence` would give the provenance away. */
function blindAnchor({ sites }: Anchor): Anchor {
  return {
    basis: "given",
    category: null,
    sites: sites.map(({ path, symbol, fragment }) => ({ path, symbol, fragment })),
  };
}

function blindTurn({ index, role, place, context, text, reasoning, plan, handoffs, steps }: TurnView): TurnView {
  return { index, role, place, context, text, reasoning, plan, handoffs, steps, answer: null };
}

function blindFile({ path, complete, lines }: FileView): FileView {
  return {
    path,
    complete,
    lines: lines.map((line) =>
      "text" in line ? { text: line.text, number: line.number, site: line.site } : { unknown: line.unknown },
    ),
  };
}
