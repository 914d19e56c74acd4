/** A fault that the user can mend. Its message names the file, the place and the remedy, and is shown with no stack. */
export class SageError extends Error {
  override readonly name = "SageError";
}

export const DISK_FULL = "the disk is full; free some space and run the command again";

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: "no such file or folder; check the path",
  ENOTDIR: "part of the path is not a folder; check the path",
  EISDIR: "it is a folder, and a file is needed",
  EEXIST: "a file of that name is in the way",
  EACCES: "permission denied; check its owner and mode",
  EROFS: "the file system is read-only; choose another place",
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/** Tells whether the disk is full. It reads the message, because DuckDB's errors have no code. */
export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/i.test(error.message);
}

/** Describes anything that was thrown, in one line for a user. */
export function describeError(error: unknown): string {
  const meaning = SYSTEM_ERRORS[errorCode(error) ?? ""];
  if (!meaning) return error instanceof Error ? error.message : String(error);
  const { path } = error as NodeJS.ErrnoException;
  return path ? `${path}: ${meaning}` : meaning;
}
