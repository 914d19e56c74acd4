import { counts, findFile, type History, type Write } from "../history/history.ts";
import { ancestry } from "../history/line.ts";
import type { Occurrence } from "../history/locate.ts";
import { isSamePath } from "../trace/paths.ts";
import type { Trace } from "../trace/trace.ts";

/** These are the parts of a traced site that tell how well its history is known. */
interface Traced {
  site: { path: string };
  occurrence: Occurrence | null;
  write: Write | null;
}

/** Says why any origin for a site would be a guess: the turn that it belongs to may be one whose write is not known. */
export function whyBroken(trace: Trace, history: History, { site, occurrence, write }: Traced): string | undefined {
  const file = findFile(history, site.path);
  const births = new Set(
    occurrence?.lines.flatMap((line) => ancestry(line).slice(-1)).map(({ born, doubtful }) => doubtful && born),
  );
  const outside = write ? undefined : file?.outside?.find(({ id }) => births.has(id));
  if (outside)
    return `the site's code first appears in turn ${outside.turn}, and no call of the run could have written it`;

  const unlogged = (write ? [write] : (file?.writes ?? [])).some((some) => some.kind === "unlogged" && counts(some));
  if (unlogged)
    return `the final patch changes ${site.path} in a way that no call in the log could have; check that the log is whole`;

  for (const { index, operations } of trace.turns.slice(0, write?.turnRange?.[1] ?? write?.turn)) {
    for (const operation of operations) {
      if (operation.kind === "opaque" && operation.tool && isSamePath(operation.path ?? site.path, site.path))
        return `in turn ${index} the tool "${operation.tool}" may have written ${site.path}, and sage does not understand it; declare it in sage.config.json, as the warning shows`;
    }
  }
  return undefined;
}
