import { type FileHistory, type History, type Write, writeOf } from "../../history/history.ts";
import { attemptsAt } from "../../history/introduction.ts";
import { ancestry, isDistinctive, type Line } from "../../history/line.ts";
import { flawVersions } from "../../origin/story.ts";
import { lineKey } from "../../syntax/tokens.ts";
import type { LineEvent } from "./view.ts";

interface WriteEvent extends LineEvent {
  write: number;
}

/**
 * Gives a function that tells what happened to a line of a file, oldest first. A line of the anchor is followed as far
 * as the origin rule follows it: through larger rewrites, and to refused edits that only resemble it.
 */
export function lineHistoryReader(history: History, file: FileHistory): (line: Line, isFlawed: boolean) => LineEvent[] {
  const byId = new Map(file.writes.map((write) => [write.id, write]));
  const failed = new Map<string, Map<Write, string>>();
  for (const write of file.writes.filter(didNotLast)) {
    for (const text of write.typed.filter(isDistinctive))
      failed.set(lineKey(text), (failed.get(lineKey(text)) ?? new Map()).set(write, text));
  }

  return (line, isFlawed) => {
    const chain = (isFlawed ? flawVersions(history, line) : ancestry(line)).reverse();
    const births = new Set(chain.map(({ born }) => born));
    const events = chain.flatMap((version, position): WriteEvent[] => {
      const write = writeOf(history, version);
      const text = version.text ?? "";
      const birth: WriteEvent = {
        write: version.born,
        turn: write?.turn ?? null,
        what: !write ? "present" : position === 0 ? "typed" : (version.parent?.descent ?? "rewritten"),
        text,
        ...(write && !byId.has(write.id) && { path: write.path }),
      };
      const flips = (version.flips ?? []).flatMap((id, count): WriteEvent[] => {
        const by = byId.get(id);
        // A write that replaces a line with its next version is listed once, as the write that added that version.
        if (!by || births.has(id)) return [];
        const removal = by.restores === undefined ? "removed" : "undone";
        return [{ write: id, turn: by.turn, what: count % 2 === 1 ? "restored" : removal, text }];
      });
      return [birth, ...flips];
    });

    const attempts = new Map(chain.flatMap(({ text }) => [...(failed.get(lineKey(text ?? "")) ?? [])]));
    if (isFlawed && isDistinctive(line.text)) {
      for (const write of attemptsAt(file, line.text).filter(didNotLast))
        if (!attempts.has(write)) attempts.set(write, "");
    }
    for (const [{ id, turn, outcome }, text] of attempts) {
      // An edit that only carried the line along as context was no attempt at it.
      if (births.has(id) || chain.some(({ born, flips }) => born < id && (flips?.[0] ?? Infinity) >= id)) continue;
      events.push({ write: id, turn, what: outcome === "refused" ? "refused" : "undone", text });
    }
    return events.sort((a, b) => a.write - b.write).map(({ write: _, ...event }) => event);
  };
}

function didNotLast({ outcome }: Write): boolean {
  return outcome === "refused" || outcome === "undone";
}
