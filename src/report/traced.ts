import type { LaterEdit, Traced } from "../store/result.ts";
import { oneLine, shorten } from "./terminal.ts";

const MAX_REQUEST = 280;

export function commitPhrase({ commit, commitTitle }: Traced): string {
  if (commit) return `${commit.slice(0, 7)} by ${commitTitle}`;
  return commitTitle ? "Before this shallow clone's history; run git fetch --unshallow" : "Not committed yet";
}

export function editPhrase({ kind, commit, source, turn }: LaterEdit): string {
  const where = commit ? `in ${commit.slice(0, 7)}` : "in the working tree";
  return `${kind === "moved" ? "Moved or reformatted" : "Edited"} ${where}, ${source ? `by turn ${turn} of ${source}` : "outside these logs"}.`;
}

/** Puts what `sage why` found into sentences, for the reports. */
export function tracedNotes(traced: Traced): string[] {
  const { path, line, date, request, laterEdits } = traced;
  return [
    `The flaw is now at ${path}:${line}. Commit: ${commitPhrase(traced)}.`,
    ...(date ? [`It was written on ${date}.`] : []),
    ...(request ? [`The request was: "${shorten(oneLine(request), MAX_REQUEST)}"`] : []),
    ...laterEdits.map(editPhrase),
  ];
}
