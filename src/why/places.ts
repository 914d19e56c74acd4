import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder } from "../cases/folder.ts";
import { knownLogPlaces } from "../record/known-logs.ts";

/** Where agents would keep their logs of work in some folders, whether or not anything is there. */
export function usualPlaces(worktrees: readonly string[]): string[] {
  const places = worktrees.flatMap((root) => knownLogPlaces(root));
  return [...new Set(places.flatMap((place) => [place, ...forSubfolders(place)]))];
}

/** An agent that names a place after its working folder gives a longer name when it is started in a subfolder. */
function forSubfolders(place: string): string[] {
  const names = isFolder(dirname(place)) ? readdirSync(dirname(place)) : [];
  return names.filter((name) => name.startsWith(`${basename(place)}-`)).map((name) => join(dirname(place), name));
}
