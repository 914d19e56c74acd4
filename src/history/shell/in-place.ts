import type { Text } from "./disk.ts";
import { CannotFollow } from "./limits.ts";
import { isKnown } from "./placeholders.ts";
import { errorLine, type Invocation } from "./program.ts";
import type { Result } from "./result.ts";

/**
 * This is a filter's output. If it ran over unknown lines, `leaves` holds the texts that it would have put on a match.
 */
export interface Filtered {
  text: string;
  leaves?: string[];
}

/** Edits files in place, as `sed -i` and `perl -i` do. A file that the filter cannot work out is marked, and the rest go on. */
export function editInPlace(
  invocation: Invocation,
  files: readonly string[],
  backup: string,
  filter: (text: string) => Filtered,
): Result {
  const { host, name } = invocation;
  const { disk } = host;
  let status = 0;
  for (const file of files) {
    const path = host.resolve(file);
    if (!isKnown(path) || /[*?]/.test(path))
      host.notePossibleWrite(`${name} edited files whose names are not in the log`);
    else if (errorLine(invocation, file) || disk.exists(path) === false) status = 2;
    else {
      if (backup) disk.copy(path, path + backup);
      const { doubt } = disk;
      try {
        const old: Text = disk.read(path);
        if (old === null) throw new CannotFollow("the file's content is not in the log");
        const { text, leaves } = filter(old);
        // Of many files that a pattern is tried on, those with no known match are most likely left alone.
        const reason = `${name} went over lines that the log had not shown`;
        if (text === old && leaves && files.length > 1)
          disk.workspace.timeline.notePossibleWrite({ path, call: disk.call, reason });
        else if (text !== old || leaves) {
          const write = disk.write(path, text, name);
          if (leaves) disk.noteUnseenMatches(path, write, leaves);
        }
      } catch (error) {
        if (!(error instanceof CannotFollow)) throw error;
        disk.markUnrecovered(path, `${name}: ${error.message}`);
      }
      disk.doubt = doubt;
    }
  }
  return { out: "", status };
}
