import { lineKey } from "../syntax/tokens.ts";
import type { Append, Edit, Hunk, Patch, Replace, Splice } from "../trace/operations.ts";
import { expandTabs, type Line, newLine, START, type WriteId } from "./line.ts";
import { type Change, merge, Segment } from "./segment.ts";
import { type Place, placeUnnumbered } from "./unplaced.ts";
import type { Weave } from "./weave.ts";

/** An edit's lines are compared with the file's in these ways, strictest first, as editing tools do. */
const LINE_NORMALIZERS: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.trimEnd(),
  (text) => text.trim(),
  lineKey,
];

/** Editors retry with the old text stripped, and some strip the new text too. Gives the edit that was really made. */
export function asMatched(weave: Weave, edit: Replace): Replace {
  const old = edit.old.trim();
  if (!old || old === edit.old || findText(weave, edit.old).length > 0) return edit;
  const shown = edit.echo?.lines.join("\n");
  const bothStripped = { ...edit, old, new: edit.new.trim() };
  const [match, ...others] = findText(weave, old);
  if (!match) return shown?.includes(bothStripped.new) && !`\n${shown}\n`.includes(edit.new) ? bothStripped : edit;
  // The old text may fit as it was given, and only seem not to because the lines around it are not known.
  const [above = 0, below = 0] = edit.old.split(old).map((edge) => edge.split("\n").length - 1);
  const isUnknown = (at: number): boolean => typeof match.segment.live[at]?.text !== "string";
  const isOpen = isUnknown(Math.max(match.at - above, 0)) || isUnknown(match.at + old.split("\n").length - 1 + below);
  if (others.length > 0 || (isOpen && `\n${shown}\n`.includes(edit.new))) return edit;
  return shown?.includes(replaced(match, old, edit.new)) === false ? bothStripped : { ...edit, old };
}

/** Gives the lines that a match lies on, with the new text in its place. */
function replaced({ segment, at, column }: Match, old: string, typed: string): string {
  const lines = segment.live.slice(at, at + old.split("\n").length);
  const text = lines.map((line) => line.text).join("\n");
  return text.slice(0, column) + typed + text.slice(column + old.length);
}

/** Applies an edit to a part of a file. Gives undefined if the file is wholly known and the edit does not fit it. */
export function applyEdit(weave: Weave, edit: Replace | Splice | Append | Patch, write: WriteId): Change | undefined {
  switch (edit.kind) {
    case "replace":
      return replace(weave, edit, write);
    case "splice":
      return splice(weave, edit, write);
    case "append":
      return append(weave, edit.text, write);
    case "patch":
      return patch(weave, edit.hunks, write);
  }
}

export function expandAllTabs(weave: Weave, write: WriteId): Change {
  const changes = weave.segments.flatMap((segment) =>
    segment.live.flatMap(({ text }, at) =>
      text?.includes("\t") ? [segment.rewrite(at, 1, [expandTabs(text)], write)] : [],
    ),
  );
  return merge(changes);
}

interface Match extends Place {
  column: number;
}

export function findText(weave: Weave, text: string): Match[] {
  if (!text) return [];
  const pieces = text.split("\n");
  const [first, rest] = [pieces[0] ?? "", pieces.slice(1)];
  const matches: Match[] = [];
  for (const segment of weave.segments) {
    const { live } = segment;
    /** This is how much of the current line the last match took. */
    let taken = 0;
    for (let at = 0; at + rest.length < live.length; at += 1) {
      const line = (live[at] as Line).text;
      const free = taken;
      taken = 0;
      if (line === null || line.length < first.length) continue;
      if (rest.length === 0) {
        for (let column = line.indexOf(first); column >= 0; column = line.indexOf(first, column + first.length))
          matches.push({ segment, at, column });
      } else if (line.length - first.length >= free && continues(live, at + 1, rest) && line.endsWith(first)) {
        matches.push({ segment, at, column: line.length - first.length });
        taken = rest.at(-1)?.length ?? 0;
        at += rest.length - 1;
      }
    }
  }
  return matches;
}

/** Tells whether some lines begin with a text. Its last piece may stop in mid-line. */
function continues(live: readonly Line[], from: number, pieces: readonly string[]): boolean {
  const last = pieces.length - 1;
  for (let offset = 0; offset < last; offset += 1)
    if ((live[from + offset] as Line).text !== pieces[offset]) return false;
  return (live[from + last] as Line).text?.startsWith(pieces[last] as string) ?? false;
}

function replace(weave: Weave, edit: Replace, write: WriteId): Change | undefined {
  const old = edit.old.split("\n");
  const matches = findText(weave, edit.old);
  if (matches.length === 0) {
    const { before, after } = withoutSharedEdges(old, edit.new.split("\n"));
    const place = findLines(weave, before) ?? placeUnseen(weave, before);
    return place?.segment.rewrite(place.at, before.length, after, write);
  }
  const shown = matches.find(({ segment, at }) => segment === weave.body && at + 1 >= (edit.echo?.start ?? 0));
  // All the matches within one line are replaced at once, since a minified line can hold thousands.
  const isLineByLine = edit.all && old.length === 1;
  const opensLine = ({ segment, at }: Match, index: number): boolean =>
    !isLineByLine || matches[index - 1]?.at !== at || matches[index - 1]?.segment !== segment;
  const changes = (edit.all ? matches.filter(opensLine).reverse() : [shown ?? (matches[0] as Match)]).map((match) => {
    const { segment, at } = match;
    const text = isLineByLine ? segment.live[at]?.text?.split(edit.old).join(edit.new) : undefined;
    return segment.rewrite(at, old.length, (text ?? replaced(match, edit.old, edit.new)).split("\n"), write);
  });
  // Where two matches share a line, the version between the two replacements belongs to no snapshot.
  const { added, removed } = merge(changes.reverse());
  return { added: added.filter((line) => line.alive), removed: removed.filter((line) => line.born !== write) };
}

/** A newline at the edge of both texts touches the neighbouring line, and says nothing of what that line holds. */
function withoutSharedEdges(old: string[], typed: string[]): Hunk {
  let [before, after] = [old, typed];
  if (before.length > 1 && before.at(-1) === "" && after.at(-1) === "")
    [before, after] = [before.slice(0, -1), after.slice(0, -1)];
  if (before.length > 1 && before[0] === "" && after[0] === "") [before, after] = [before.slice(1), after.slice(1)];
  return { before, after };
}

function splice(weave: Weave, { start, count, lines }: Splice, write: WriteId): Change | undefined {
  if (start === null) return weave.bounded ? undefined : addUnplaced(weave, lines, write);
  if (!weave.bounded) weave.body.extendTo(start - 1 + count);
  const { live } = weave.body;
  // What follows the last newline is no line, so a range past the end stops before it.
  const length = weave.bounded && live.at(-1)?.text === "" ? live.length - 1 : live.length;
  const from = Math.min(start - 1, length);
  return weave.body.rewrite(from, Math.min(count, length - from), lines, write);
}

function append(weave: Weave, text: string, write: WriteId): Change {
  const { live } = weave.body;
  const rest = live.at(-1)?.text;
  if (!weave.exists) return weave.replace(text.split("\n"), write);
  if (!weave.bounded || typeof rest !== "string") return addUnplaced(weave, text.replace(/\n$/, "").split("\n"), write);
  return weave.body.rewrite(live.length - 1, 1, (rest + text).split("\n"), write);
}

function patch(weave: Weave, hunks: readonly Hunk[], write: WriteId): Change | undefined {
  const changes: Change[] = [];
  let [cursor, growth] = [0, 0];
  for (const hunk of hunks) {
    const numbered = hunk.start === undefined ? undefined : Math.max(hunk.start - 1 + growth, 0);
    if (hunk.before.length === 0 && numbered === undefined) {
      changes.push(append(weave, `${hunk.after.join("\n")}\n`, write));
      continue;
    }
    const marker = hunk.follows?.trim();
    const markerAt = marker
      ? weave.body.live.findIndex((line, at) => at >= cursor && line.text?.trim() === marker)
      : -1;
    const place =
      placeNumbered(weave, hunk.before, numbered) ??
      findLines(weave, hunk.before, {
        from: Math.max(cursor, markerAt + 1),
        near: hunk.atEnd ? weave.body.live.length : numbered,
      }) ??
      placeUnseen(weave, hunk.before);
    if (!place) return changes.length > 0 ? merge(changes) : undefined;
    const [before, after] = withLastNewline(hunk, place);
    changes.push(place.segment.rewrite(place.at, before, after, write));
    if (place.segment === weave.body) cursor = place.at + hunk.after.length;
    growth += hunk.after.length - hunk.before.length;
  }
  return merge(changes);
}

/** Gives how many lines a hunk replaces, and with what, once the newline at the file's end is counted. */
function withLastNewline({ before, after, lacksNewline }: Hunk, { segment, at }: Place): [number, string[]] {
  if (lacksNewline === "before") return [before.length, [...after, ""]];
  const isLast = lacksNewline === "after" && segment.live[at + before.length]?.text === "";
  return [before.length + (isLast ? 1 : 0), after];
}

/** Trusts a hunk's line number if nothing that is known speaks against it, and learns the hunk's old lines. */
function placeNumbered(weave: Weave, texts: readonly string[], at: number | undefined): Place | undefined {
  if (at === undefined) return undefined;
  const { body } = weave;
  const agrees = (text: string, offset: number): boolean => {
    const line = body.live[at + offset];
    return line ? (line.text ?? text) === text : !weave.bounded;
  };
  const isKnownThere = texts.every((text, offset) => body.live[at + offset]?.text === text);
  if (!texts.every(agrees) || (!isKnownThere && findLines(weave, texts))) return undefined;
  if (!weave.bounded) body.extendTo(at + texts.length);
  for (const [offset, line] of body.live.slice(at, at + texts.length).entries()) line.text ??= texts[offset] ?? "";
  return { segment: body, at: Math.min(at, body.live.length) };
}

export function findLines(
  weave: Weave,
  texts: readonly string[],
  hint: { from?: number; near?: number } = {},
): Place | undefined {
  for (const read of LINE_NORMALIZERS) {
    const wanted = texts.map(read);
    for (const segment of weave.segments) {
      const lines = segment.live.map((line: Line) => (line.text === null ? null : read(line.text)));
      const from = segment === weave.body ? (hint.from ?? 0) : 0;
      const places = [...lines.keys()].filter(
        (at) => at >= from && wanted.every((text, offset) => lines[at + offset] === text),
      );
      const [at] = places.sort((a, b) => Math.abs(a - (hint.near ?? 0)) - Math.abs(b - (hint.near ?? 0)));
      if (at !== undefined) return { segment, at };
    }
  }
  return undefined;
}

/** An edit that succeeded proves that its old text was there, if there is any unknown part for it to be in. */
function placeUnseen(weave: Weave, texts: readonly string[]): Place | undefined {
  const hasRoom = !weave.bounded || weave.body.live.some((line) => line.text === null);
  return hasRoom ? placeUnnumbered(weave, texts) : undefined;
}

export function addUnplaced(weave: Weave, texts: readonly string[], write: WriteId = START): Change {
  const added = texts.map((text) => newLine(text, write));
  weave.unplaced.push(new Segment([...added]));
  return { removed: [], added };
}

export function withTabsExpanded<T extends Edit>(edit: T): T {
  const expand = (text: string): string => text.split("\n").map(expandTabs).join("\n");
  if (edit.kind === "replace") return { ...edit, old: expand(edit.old), new: expand(edit.new) };
  return edit.kind === "splice" ? { ...edit, lines: edit.lines.map(expandTabs) } : edit;
}
