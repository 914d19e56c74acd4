import type { FileHistory } from "../history.ts";
import type { WriteId } from "../line.ts";
import type { Text } from "./disk.ts";

/** An exit status is undefined if it cannot be worked out. */
export type Status = number | undefined;

export interface Result {
  out: Text;
  status: Status;
  /** This is what the output would show of the files, if the log has it. */
  shows?: Piece[];
}

/** A tree is a version of the tracked files. It maps each changed file to the moment whose snapshot it holds. */
export type Tree = Map<FileHistory, WriteId>;

/** A view is the lines of a file that some command prints. */
export interface View {
  kind: "view";
  path: string;
  moment: WriteId;
  /** These are the first and last line that were asked for, or null for an excerpt whose place is not known. */
  range: [number, number] | null;
  /** Each line gives its own number, as `cat -n` or as `grep -n` prints it. */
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
  /** These files have changed since the version that the diff shows. */
  behind: FileHistory[];
  isCut?: boolean;
}

/** A piece is a stretch of a command's output. */
export type Piece =
  | View
  | DiffView
  | { kind: "text"; text: string }
  | { kind: "other" }
  | { kind: "version"; path: string; moment: WriteId }
  | { kind: "matches"; moment: WriteId; resolve(path: string): string };
