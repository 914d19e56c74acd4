import type { Anchor } from "../../cases/anchor.ts";
import { blameFile } from "../../history/blame.ts";
import { type FileHistory, findFile, type History } from "../../history/history.ts";
import type { Line } from "../../history/line.ts";
import type { Deficiency } from "../../origin/deficiency.ts";
import { isSourcePath } from "../../trace/paths.ts";
import { lineHistoryReader } from "./line-history.ts";
import type { FileView, Gap, LineView } from "./view.ts";

export interface FileChoice {
  anchor: Anchor | null;
  deficiency: Deficiency | null;
  /** This adds the source files that the run only read, since an inherited flaw may lie in one of them. */
  withRead: boolean;
}

/** Lists the run's final files: first the anchor's, then the other source files that it wrote, then the rest. */
export function fileViews(history: History, { anchor, deficiency, withRead }: FileChoice): FileView[] {
  const all = [...history.files.values()];
  const written = all.filter(({ writes }) => writes.some(({ outcome }) => outcome !== "refused"));
  const isSource = ({ weave }: FileHistory): boolean => isSourcePath(weave.path);
  const files = new Set([
    ...(anchor?.sites ?? []).flatMap(({ path }) => findFile(history, path) ?? []),
    ...written.filter(isSource),
    ...written,
    ...(withRead ? all.filter((file) => isSource(file) && !file.weave.isUnseen) : []),
  ]);
  const siteOf = new Map<Line, number>();
  for (const [position, { occurrence }] of deficiency?.sites.entries() ?? [])
    for (const line of occurrence?.lines ?? []) if (!siteOf.has(line)) siteOf.set(line, position);
  return [...files].filter(({ weave }) => weave.exists).map((file) => fileView(history, file, siteOf));
}

function fileView(history: History, file: FileHistory, siteOf: ReadonlyMap<Line, number>): FileView {
  const blame = blameFile(history, file);
  const historyOf = lineHistoryReader(history, file);
  const lines: (LineView | Gap)[] = [];
  let [known, unknown] = [0, 0];
  for (const line of file.weave.snapshot().lines) {
    if (line.text === null) {
      unknown += 1;
      continue;
    }
    const blamed = blame.lines[known++];
    if (!blamed) break;
    const { text, number, turn, turnRange } = blamed;
    if (unknown > 0) lines.push({ unknown: number === null ? null : unknown });
    unknown = 0;
    const site = siteOf.get(line);
    const events = historyOf(line, site !== undefined);
    const isTouched = turn !== null || events.length > 1;
    lines.push({ text, number, site, ...(isTouched && { answer: { turn, turnRange, history: events } }) });
  }
  if (unknown > 0 || !file.weave.bounded) lines.push({ unknown: null });
  return { path: blame.path, complete: blame.complete, lines };
}
