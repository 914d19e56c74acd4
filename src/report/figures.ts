import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, formatValue, isFigure, SMALL_GROUP } from "../stats/figure.ts";
import type { StudyCell, StudyTable } from "../study/table.ts";

const MARKS: [mark: string, applies: (figure: Figure) => boolean, meaning: string][] = [
  ["†", ({ small }) => small, `n is under ${SMALL_GROUP}.`],
  [
    "‡",
    ({ small, tasks }) => !small && tasks < SMALL_GROUP,
    `Fewer than ${SMALL_GROUP} tasks, so the interval is rough.`,
  ],
  ["§", ({ method }) => method === "wilson", "The resamples do not vary, so the interval is Wilson's, over tasks."],
  [
    "¶",
    ({ undefinedResamples, interval }) => undefinedResamples !== undefined && interval !== null,
    "Undefined on some resamples; the interval is that of the others.",
  ],
];

/** Formats a figure's value and interval separately, for formats that put the interval on its own line. */
export function figureParts(figure: Figure): [value: string, interval: string] {
  const { kind, value, count, n, interval, reason } = figure;
  if (value === null && n === 0) return ["not measured", ""];
  if (value === null) return [`undefined (n=${n})`, `(${reason})`];
  const shown = formatValue(value, kind);
  const marks = MARKS.map(([mark, applies]) => (applies(figure) ? mark : "")).join("");
  const bounds = interval?.map((bound) => formatValue(bound, kind).replace("%", "")).join(", ");
  return [
    count === undefined ? `${shown}${kind === "difference" ? " points" : ""} (n=${n})` : `${shown} (${count}/${n})`,
    `[${bounds ?? "no interval"}]${marks}`,
  ];
}

export function cellText(cell: StudyCell): string {
  return isFigure(cell) ? figureParts(cell).join(" ").trim() : String(cell ?? "-");
}

/** Explains the brackets, and those marks that these tables use. */
export function legend(tables: readonly StudyTable[], { seed, resamples }: Resampling): string[] {
  const figures = tables.flatMap(({ rows }) => rows.flat().filter(isFigure)).filter(({ value }) => value !== null);
  if (figures.length === 0) return [];
  const reasons = new Set(figures.flatMap(({ reason }) => reason ?? []));
  return [
    `Brackets hold 95% intervals from ${resamples} bootstrap resamples of the tasks, with seed ${seed}.`,
    ...MARKS.flatMap(([mark, applies, meaning]) => (figures.some(applies) ? `${mark} ${meaning}` : [])),
    ...(reasons.size > 0 ? [`No interval: ${[...reasons].join("; ")}.`] : []),
  ];
}
