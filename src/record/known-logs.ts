import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Surroundings } from "../../normalizers/normalizer.ts";
import { normalizers } from "../../normalizers/registry.ts";

/** Where an agent that is run by hand keeps its log: a file, or a folder with one entry for each session. */
export function knownLogPlace(
  [program = "", ...args]: readonly string[],
  root: string,
  env = process.env,
): string | undefined {
  const name = basename(program).replace(/\.(cmd|exe)$/i, "");
  const agent = normalizers().find(({ programs }) => programs?.includes(name));
  return agent?.places?.(surroundingsOf(root, args, env))[0];
}

/** Where every agent would keep its logs of work in a folder. */
export function knownLogPlaces(root: string, env = process.env): string[] {
  return normalizers().flatMap((normalizer) => normalizer.places?.(surroundingsOf(root, [], env)) ?? []);
}

function surroundingsOf(root: string, args: readonly string[], env: NodeJS.ProcessEnv): Surroundings {
  const home = env.HOME ?? homedir();
  const option = (...names: string[]): string | undefined => {
    const at = args.findLastIndex((arg) => names.includes(arg.split("=", 1)[0] ?? ""));
    const value = at < 0 ? undefined : (/=(.*)/.exec(args[at] ?? "")?.[1] ?? args[at + 1]);
    return value && resolve(root, value);
  };
  const usual = env.APPDATA ?? env.XDG_CONFIG_HOME ?? join(home, ".config");
  const settings = process.platform === "darwin" ? join(home, "Library/Application Support") : usual;
  return { root, home, env, settings, option };
}

/** Lists a file, or the JSON files in a folder, if written since a given time. The newest comes first. */
export function writtenSince(place: string, since: number): string[] {
  const stats = statSync(place, { throwIfNoEntry: false });
  const names = stats?.isDirectory() ? readdirSync(place, { recursive: true, encoding: "utf8" }) : [];
  const files = stats?.isFile()
    ? [place]
    : names.filter((name) => /\.jsonl?$/.test(name)).map((name) => join(place, name));
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // A SQLite database's latest rows are in a file beside it.
  return files
    .map((path) => ({ path, at: Math.max(changed(path), changed(`${path}-wal`)) }))
    .filter(({ at }) => at >= since)
    .sort((a, b) => b.at - a.at)
    .map(({ path }) => path);
}
