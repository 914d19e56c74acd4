import type { FileHistory } from "../history.ts";
import type { WriteId } from "../line.ts";
import type { Text } from "./disk.ts";

/** An exit status. Undefined if it cannot be worked out. */
export type Status = number | undefined;

export interface Result {
  out: Text;
  status: Status;
  /** What the output would show of the files, if the log has it. */
  shows?: Piece[];
}

/** A version of the tracked files: for each one that the run changed, the moment whose snapshot it holds. */
export type Tree = Map<FileHistory, WriteId>;

/** Lines of a file, as some command prints them. */
export interface View {
  kind: "view";
  path: string;
  moment: WriteId;
  /** The first and last line that were asked for. Null for an excerpt whose place is not known. */
  range: [number, number] | null;
  /** How each line gives its own number: as `cat -n` or as `grep -n` does. */
  numbering?: "cat" | "grep";
  /** The view is of the file as it was at the start. */
  isOfStart?: boolean;
  /** The lines lie higher up if the file is shorter than the range. */
  mayBeHigher?: boolean;
}

export interface DiffView {
  kind: "diff";
  moment: WriteId;
  basis: Tree | undefined;
  paths: string[];
  /** Files that have changed since the version that it shows. */
  behind: FileHistory[];
  isCut?: boolean;
}

/** A stretch of a command's output. */
export type Piece =
  | View
  | DiffView
  | { kind: "text"; text: string }
  | { kind: "other" }
  | { kind: "version"; path: string; moment: WriteId }
  | { kind: "matches"; moment: WriteId; resolve(path: string): string };
