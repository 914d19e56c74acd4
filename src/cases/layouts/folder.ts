import { existsSync, realpathSync, statSync } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { errorCode } from "../../io/errors.ts";
import { asObject, type JsonObject, parseJson } from "../../io/json.ts";
import { noteRead } from "../../io/stamps.ts";
import { readText } from "../../io/text.ts";

/** The logs in a file or folder, as discovery recognises them. */
export type FindLogs = (path: string) => Promise<string[]>;

export interface Folder {
  path: string;
  entries: readonly string[];
  findLogs: FindLogs;
}

const HEAD_BYTES = 4096;

function whenAbsent<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return fallback;
    throw error;
  };
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Whether a path from a log or a dataset leads out of a folder, by its spelling or through a link. */
export function leadsOut(folder: string, path: string): boolean {
  if (isAbsolute(path) || path.split(/[\\/]/).includes("..")) return true;
  const full = join(folder, path);
  return existsSync(full) && relative(realpathSync(folder), realpathSync(full)).split(sep)[0] === "..";
}

/** The path, if something is there. */
export function existing(path: string): Promise<string | undefined> {
  return stat(path).then(() => path, whenAbsent(undefined));
}

export function namesIn(folder: string): Promise<string[]> {
  noteRead(folder);
  return readdir(folder).then((names) => names.sort(), whenAbsent([]));
}

export function textIn(path: string): Promise<string | undefined> {
  return readText(path).catch(whenAbsent(undefined));
}

/** Enough of a file to tell its kind. */
export async function headOf(path: string): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** An absent file gives no fields. A damaged one is a fault, since it may have held a verdict. */
export async function objectIn(path: string): Promise<JsonObject> {
  const text = await textIn(path);
  return text === undefined ? {} : asObject(parseJson(text, path));
}
