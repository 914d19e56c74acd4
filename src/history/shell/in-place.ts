import type { Text } from "./disk.ts";
import { isKnown } from "./holes.ts";
import { Unknowable } from "./limits.ts";
import { complaint, type Invocation } from "./program.ts";
import type { Result } from "./result.ts";

/** A filter's output. `leaves` is set if it went over unknown lines, and holds the texts that it would put there. */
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
    if (!isKnown(path) || /[*?]/.test(path)) host.suspect(`${name} edited files whose names are not in the log`);
    else if (complaint(invocation, file) || disk.exists(path) === false) status = 2;
    else {
      if (backup) disk.copy(path, path + backup);
      const { doubt } = disk;
      try {
        const old: Text = disk.read(path);
        if (old === null) throw new Unknowable("the file's content is not in the log");
        const { text, leaves } = filter(old);
        // Of many files that a pattern is tried on, those with no known match are most likely left alone.
        if (text === old && leaves && files.length > 1)
          disk.workspace.ledger.suspect({
            path,
            call: disk.call,
            reason: `${name} went over lines that the log had not shown`,
          });
        else if (text !== old || leaves) {
          const write = disk.write(path, text, name);
          if (leaves) disk.markBlind(path, write, leaves);
        }
      } catch (error) {
        if (!(error instanceof Unknowable)) throw error;
        disk.lose(path, `${name}: ${error.message}`);
      }
      disk.doubt = doubt;
    }
  }
  return { out: "", status };
}
