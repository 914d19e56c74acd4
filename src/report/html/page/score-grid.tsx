import type { VNode } from "preact";
import type { Judgment } from "../../../judge/judgment.ts";
import type { CaseView } from "../view.ts";
import type { Moment } from "./moments.ts";
import { scoresOf } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { DIMENSION_NAMES } from "./vocabulary.ts";

interface Props {
  view: CaseView;
  judgments: Judgment[];
  moments: Moment[];
  current: number;
}

/** Most cells are empty, and an element for each would make a long run slow to open. */
const DRAWN = ["1", "2", "?"];

/** Draws the run's scores with a column for each turn. The list below gives the same to keyboards and screen readers. */
export function ScoreGrid({ view, judgments, moments, current }: Props): VNode {
  const every = [1, 5, 10, 20, 50, 100].find((step) => judgments.length / step <= 14) ?? 500;
  return (
    <div class="card grid" aria-hidden="true">
      <div class="names">
        {[...Object.values(DIMENSION_NAMES), "Source edits", "Turn"].map((name) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      <div class="columns">
        {judgments.map((judgment) => {
          const { turn } = judgment;
          const here = moments.filter((moment) => moment.turn === turn);
          const writes = view.turns[turn - 1]?.answer?.writes.filter(({ isSource }) => isSource) ?? [];
          const outcome = writes.find(({ outcome }) => outcome === "applied")?.outcome ?? writes[0]?.outcome;
          return (
            <a
              key={turn}
              href={hrefOf({ case: view.row.id, turn })}
              tabIndex={-1}
              class={`${here[0]?.role ?? ""}${turn === current ? " current" : ""}`}
              title={[`Turn ${turn}`, ...here.map(({ name }) => name)].join(" · ")}
            >
              {scoresOf(judgment).map(
                (score, at) => DRAWN.includes(score) && <i key={at} data-score={score} style={{ gridRow: at + 1 }} />,
              )}
              {outcome && <i data-write={outcome} />}
              {turn % every === 0 && <span>{turn}</span>}
            </a>
          );
        })}
      </div>
      <p class="key">
        <span>
          <i data-score="1" /> scores 1
        </span>
        <span>
          <i data-score="2" /> scores 2
        </span>
        <span>
          <i data-write="applied" /> edit
        </span>
        <span>
          <i data-write="refused" /> refused or undone
        </span>
        <span>
          <i data-score="?" /> unknown
        </span>
        <span>
          <i class="band" /> origin
        </span>
      </p>
    </div>
  );
}
