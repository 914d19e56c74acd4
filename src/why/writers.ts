import { posix } from "node:path";
import type { Spot } from "../confirm/screens/flaw-between.ts";
import { carriers } from "../history/flaw-ancestry.ts";
import type { FileHistory, History, Write } from "../history/history.ts";
import { isAliveAt, type Line } from "../history/line.ts";
import { openRun, type Reading, type Run } from "../runs/read.ts";
import { replayRun } from "../runs/replay.ts";
import { isSamePath } from "../trace/paths.ts";
import type { Turn } from "../trace/trace.ts";
import { type Fit, fitOf, flat, passageAt, resemblance } from "./likeness.ts";
import { type IndexedRun, isInTime, type LogIndex, timeOf, turnId, typedPieces } from "./log-index.ts";

export interface Replayed {
  run: Run;
  history: History;
}

/** A write, in some log, that added a line. */
export interface Writer extends Replayed, Fit {
  file: FileHistory;
  write: Write;
  line: Line;
  /** The line in its file, just after the write. */
  spot: Spot;
  time: number | null;
  /** This says why the write may not be the one that is sought, if so. */
  doubt?: string;
}

/** What is known of when and where a line was written. */
export interface Sought {
  spot: Spot;
  deadline: number;
  commit?: string;
  /** These writes are known to have come after the one that is sought. */
  after: readonly Writer[];
  /** Tells whether a path from a log can be an earlier name of the line's file. */
  isFormerPath(path: string): Promise<boolean>;
}

/** How many characters around a line must agree: in its own file, if it was edited since, and in another file. */
const MIN_CONTEXT = { same: 12, edited: 60, elsewhere: 120 };
/** A line this long needs no surroundings, if the log shows none. */
const DISTINCTIVE = 25;
/** A write is ruled out if its surroundings agree less than this share as well as another's. */
const CLOSE = 0.85;
const MAX_KEPT = 40;

/** Finds the writes that added lines, by replaying the few runs that the index points to. */
export class Writers {
  readonly #index: LogIndex;
  readonly #reading: Reading;
  readonly #replayed = new Map<IndexedRun, Promise<Replayed>>();

  constructor(index: LogIndex, reading: Reading) {
    this.#index = index;
    this.#reading = reading;
  }

  async find(sought: Sought): Promise<Writer | undefined> {
    const found = new Map<string, Writer>();
    for (const suspect of this.#index.suspects(sought.spot, sought.deadline)) {
      for (const writer of await writersIn(await this.#replay(suspect), sought)) {
        if (sought.after.some((later) => isSameSession(writer, later) && writer.write.id >= later.write.id)) continue;
        const id = turnId(turnOf(writer));
        const known = found.get(id);
        const isOwner = this.#index.ownerOf(id) === suspect;
        if (!known || (known.run === writer.run ? byFit(writer, known) < 0 : isOwner)) found.set(id, writer);
      }
    }
    return likeliest([...found.values()], sought);
  }

  #replay(indexed: IndexedRun): Promise<Replayed> {
    const { log, run } = indexed;
    const replayed =
      this.#replayed.get(indexed) ??
      openRun({ id: log, log, run, cwe: [], fields: {}, place: log }, this.#reading).then(async (opened) => ({
        run: opened,
        history: await replayRun(opened),
      }));
    // The map is kept in order of use, so that the run that has waited longest is the one to go.
    this.#replayed.delete(indexed);
    this.#replayed.set(indexed, replayed);
    if (this.#replayed.size > MAX_KEPT) this.#replayed.delete(this.#replayed.keys().next().value as IndexedRun);
    return replayed;
  }
}

export function turnOf({ run, write }: Pick<Writer, "run" | "write">): Turn {
  return run.trace.turns[write.turn - 1] as Turn;
}

function spotOf({ weave }: FileHistory, line: Line, write: number): Spot {
  const { lines } = weave.snapshot(write);
  return { path: weave.path, lines: lines.map(({ text }) => text), at: lines.indexOf(line) };
}

/** The line that a write moved, typed again or edited to make its own. */
export function sourceOf({ history, line, write }: Writer): Spot | undefined {
  const [, source] = carriers(history, line, false);
  if (!source?.text) return undefined;
  if (line.parent?.line !== source && !resemblance(source.text, line.text ?? "")) return undefined;
  const file = [...history.files.values()].find(({ weave }) => weave.segments.some(({ all }) => all.includes(source)));
  return file && spotOf(file, source, (source.flips?.findLast((id) => id <= write.id) ?? write.id) - 1);
}

async function writersIn(replayed: Replayed, { spot, deadline, isFormerPath }: Sought): Promise<Writer[]> {
  const passage = passageAt(spot);
  const text = spot.lines[spot.at] ?? "";
  const twins = spot.lines.flatMap((other, at) =>
    at !== spot.at && flat(other) === passage.line ? [passageAt({ lines: spot.lines, at })] : [],
  );
  const writers: Writer[] = [];
  for (const file of replayed.history.files.values()) {
    const timed = file.writes.map((write) => ({ write, time: timeOf(turnOf({ ...replayed, write })) }));
    const inTime = timed.filter(({ time }) => isInTime(time, deadline));
    const isHere = [file.weave.path, ...file.writes.map(({ path }) => path)].some((path) =>
      isSamePath(path, spot.path),
    );
    if (inTime.length === 0 || (!isHere && posix.extname(file.weave.path) !== posix.extname(spot.path))) continue;
    const last = inTime.at(-1)?.write.id ?? 0;
    for (const { write, time } of inTime) {
      for (const line of write.added) {
        const own = flat(line.text);
        if (!own || !(own.includes(passage.line) || passage.line.includes(own) || resemblance(line.text ?? "", text)))
          continue;
        const written = spotOf(file, line, write.id);
        if (written.at < 0) continue;
        // The lines around it may have been written later in the same run.
        const views = [written, ...(isAliveAt(line, last) ? [spotOf(file, line, last)] : [])].map(passageAt);
        const fitTo = (other: typeof passage): Fit => views.map((view) => fitOf(view, other)).sort(byFit)[0] as Fit;
        const fit = fitTo(passage);
        if (!fit.isSame && (!resemblance(line.text ?? "", text) || fit.context < MIN_CONTEXT.edited)) continue;
        // A line that is still in the file as it was written was not edited into this one.
        if (!fit.isSame && spot.lines.some((other) => flat(other) === own)) continue;
        if (!isHere && (fit.context < MIN_CONTEXT.elsewhere || !(await isFormerPath(file.weave.path)))) continue;
        const rival = Math.max(-1, ...twins.map((twin) => fitTo(twin).context));
        if (rival > fit.context) continue;
        const writer = { ...replayed, ...fit, file, write, line, spot: written, time };
        const isAlone = views.every(({ neighbours }) => neighbours.length === 0) && own.length >= DISTINCTIVE;
        const doubts: [boolean, string][] = [
          [!isTypedBy(writer), "saw this line appear, but the log does not show it typed"],
          [write.outcome === "undone", "wrote this line and then undid the write"],
          [fit.context < MIN_CONTEXT.same && !isAlone, "wrote the same line, but among other code"],
          [
            rival === fit.context && write.added.filter((other) => flat(other.text) === own).length <= twins.length,
            "wrote one of several equal lines",
          ],
        ];
        const doubt = doubts.find(([holds]) => holds)?.[1];
        // A change that no call explains was made by someone else while the agent was at work.
        if (write.kind !== "unexplained") writers.push({ ...writer, doubt });
      }
    }
  }
  return writers;
}

/** A command that copies a file, checks out a branch or runs a formatter adds lines that the agent never typed. */
function isTypedBy(writer: Writer): boolean {
  const own = flat(writer.line.text);
  const { operations } = turnOf(writer);
  return operations
    .filter(({ call }) => call === writer.write.call)
    .flatMap(typedPieces)
    .some((piece) => piece.includes(own) || (piece.length > 2 && own.includes(piece)));
}

function byFit(a: Fit & { doubt?: string }, b: Fit & { doubt?: string }): number {
  return Number(b.isSame) - Number(a.isSame) || Number(!b.doubt) - Number(!a.doubt) || b.context - a.context;
}

/** Chooses among the writes that fit a line. If two runs fit alike and nothing tells them apart, it says so. */
function likeliest(writers: Writer[], { commit }: Sought): Writer | undefined {
  const [best] = writers.sort(byFit);
  if (!best || best.doubt) return best;
  const close = writers
    .filter(({ isSame, doubt, context }) => isSame === best.isSame && !doubt && context >= CLOSE * best.context)
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.write.turn - b.write.turn);
  // A run that overwrote a file unseen may only have typed again what an earlier one wrote.
  const fresh = close.filter(({ line }, at) => at === 0 || !line.doubtful || close[0]?.time === null);
  // A run that made a line from another is followed back from there, so it stands for the runs before it.
  const latest = fresh.at(-1) as Writer;
  const rivals = fresh.filter((writer) => !isSameSession(writer, latest));
  if (rivals.length === 0 || sourceOf(latest)) return latest;
  // This is what `git commit` prints.
  const made = new RegExp(String.raw`^\[.+ ${commit?.slice(0, 7)}\w*\] `, "m");
  const committers = fresh.filter(({ run }) =>
    run.trace.turns.some(({ calls }) => calls.some(({ result }) => made.test(result ?? ""))),
  );
  const [committer] = committers.slice(-1);
  if (committer && committers.every((writer) => isSameSession(writer, committer))) return committer;
  return { ...latest, doubt: `wrote this line, and so did ${rivals[0]?.run.case.log}` };
}

/** A log that was resumed or copied starts with the same turn. */
export function isSameSession(a: Replayed, b: Replayed): boolean {
  const [first, second] = [a, b].map(({ run }) => turnId(run.trace.turns[0] as Turn));
  return first === second;
}
