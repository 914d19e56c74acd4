import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { DIMENSIONS } from "../../../judge/judge.ts";
import type { Judgment } from "../../../judge/judgment.ts";
import { CAVEATS, type CaveatKey } from "../../caveats.ts";
import { KINDS, type Kind } from "../../charts/series.ts";
import { sentenceOf } from "./vocabulary.ts";

export function KindName({ kind }: { kind: Kind }): VNode {
  const { name, shape, colour } = KINDS[kind];
  return (
    <span class="kind">
      <span class="shape" aria-hidden="true" data-shape={shape} style={{ color: colour }} /> {name}
    </span>
  );
}

/** Shows a warning about the content beside it. */
export function Caution({ why, children }: { why: string; children: ComponentChildren }): VNode {
  return (
    <span class="caution" title={why}>
      {children}
    </span>
  );
}

export function CaveatMark({ of }: { of: CaveatKey }): VNode {
  return <Caution why={sentenceOf(CAVEATS[of].meaning)}>{CAVEATS[of].mark}</Caution>;
}

/** Folds content away, and does not build it until it is opened. */
export function Fold({ label, children }: { label: ComponentChildren; children: () => ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      {isOpen && children()}
    </details>
  );
}

/** Wraps a table that may be wider than the screen, so that it scrolls. */
export function Scroller({ children }: { children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="card scroller" tabIndex={0}>
      {children}
    </div>
  );
}

/** Shows a turn's four scores as digits. An unavailable score is a question mark, never 0. */
export function Scores({ judgment }: { judgment: Judgment | undefined }): VNode {
  const values = scoresOf(judgment);
  const label = DIMENSIONS.map((name, at) => `${name} ${values[at]}`).join(", ");
  return (
    <span class="scores" role="img" aria-label={label} title={label}>
      {DIMENSIONS.map((name, at) => (
        <span key={name} data-score={values[at]}>
          {values[at]}
        </span>
      ))}
    </span>
  );
}

export function scoresOf(judgment: Judgment | undefined): string[] {
  if (judgment?.status !== "scored") return DIMENSIONS.map(() => (judgment?.status === "unavailable" ? "?" : "–"));
  return DIMENSIONS.map((name) => String(judgment.scores[name].value ?? "?"));
}
