import { existsSync, realpathSync, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { errorCode } from "../io/errors.ts";
import { asObject, type JsonObject, parseJson } from "../io/json.ts";
import { readText } from "../io/text.ts";

/** Finds the logs in a file or folder. */
export type FindLogs = (path: string) => Promise<string[]>;

export interface Folder {
  path: string;
  entries: readonly string[];
  findLogs: FindLogs;
}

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

/** Gives the path if it exists, and otherwise undefined. */
export function existing(path: string): Promise<string | undefined> {
  return stat(path).then(() => path, whenAbsent(undefined));
}

export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).then((names) => names.sort(), whenAbsent([]));
}

export function textIn(path: string): Promise<string | undefined> {
  return readText(path).catch(whenAbsent(undefined));
}

/** An absent file gives no fields. A damaged one is a fault, since it may have held a verdict. */
export async function objectIn(path: string): Promise<JsonObject> {
  const text = await textIn(path);
  return text === undefined ? {} : asObject(parseJson(text, path));
}
