import { quantileSorted } from "simple-statistics";
import { bootstrap, type Resampling } from "./bootstrap.ts";
import { type Interval, wilson } from "./share.ts";
import { at, type Statistic, Tally } from "./tally.ts";

/** Groups under this size are marked. */
export const SMALL_GROUP = 10;

/** A figure is a reported number, which always comes with its n and its interval. */
export interface Figure {
  kind: Statistic["kind"];
  /** This is null where it is undefined, and `reason` then says why. */
  value: number | null;
  /** For a share, this is how many of the `n` items have the property. */
  count?: number;
  n: number;
  tasks: number;
  /** This is the 95% interval. */
  interval: Interval | null;
  /** The interval is a percentile bootstrap over tasks, or Wilson's if that has no width, as for 10 of 10. */
  method: "bootstrap" | "wilson" | null;
  /** For a share, this is Wilson's interval over the items, as if they were independent. */
  wilson?: Interval;
  small: boolean;
  /** This says why there is no value, or no interval. */
  reason?: string;
  /** This counts the resamples on which the figure was undefined. The interval comes from the others. */
  undefinedResamples?: number;
}

export function figureOf(statistic: Statistic, resampling: Resampling): Figure {
  const { kind, tally, hits } = statistic;
  const totals = tally.totals();
  const value = statistic.evaluate(totals);
  const n = at(totals, Tally.ITEMS);
  const tasks = tally.byTask.size;
  const figure: Figure = { kind, value: null, n, tasks, interval: null, method: null, small: n < SMALL_GROUP };
  if (typeof value === "string") return { ...figure, reason: value };
  figure.value = value;
  if (hits !== undefined) Object.assign(figure, { count: at(totals, hits), wilson: wilson(at(totals, hits), n) });
  const overTasks = (): Figure => ({ ...figure, interval: wilson(value * tasks, tasks), method: "wilson" });
  if (kind === "share" && (value === 0 || value === 1 || tasks < 2)) return overTasks();
  if (tasks < 2) return { ...figure, reason: "there is only one task" };
  const values = bootstrap(statistic, resampling);
  const lost = resampling.resamples - values.length;
  if (lost > 0) figure.undefinedResamples = lost;
  if (lost >= values.length) return { ...figure, reason: "it is undefined on most resamples" };
  const [low, high] = [quantileSorted(values, 0.025), quantileSorted(values, 0.975)];
  return kind === "share" && high - low < 1e-12
    ? overTasks()
    : { ...figure, interval: [low, high], method: "bootstrap" };
}

export function isFigure(cell: unknown): cell is Figure {
  return typeof cell === "object" && cell !== null && "interval" in cell && "tasks" in cell;
}

export function formatValue(value: number, kind: Figure["kind"]): string {
  const isPercent = kind === "share" || kind === "difference";
  const digits = (isPercent ? value * 100 : value).toFixed(kind === "coefficient" ? 3 : 1).replace(/^-(?=[0.]+$)/, "");
  if (kind === "difference") return Number(digits) > 0 ? `+${digits}` : digits;
  return kind === "share" ? `${digits}%` : digits;
}
