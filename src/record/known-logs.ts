import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

/** Where an agent that is run by hand keeps its log: a file, or a folder with one entry for each session. */
export function knownLogPlace(
  [program = "", ...args]: readonly string[],
  root: string,
  env = process.env,
): string | undefined {
  const home = env.HOME ?? homedir();
  const option = (...names: string[]): string | undefined => {
    const at = args.findLastIndex((arg) => names.includes(arg.split("=", 1)[0] ?? ""));
    const value = at < 0 ? undefined : (/=(.*)/.exec(args[at] ?? "")?.[1] ?? args[at + 1]);
    return value && resolve(root, value);
  };
  const xdg = env.XDG_CONFIG_HOME ?? join(home, ".config");
  const settings = process.platform === "darwin" ? join(home, "Library/Application Support") : xdg;
  switch (basename(program).replace(/\.(cmd|exe)$/i, "")) {
    case "claude":
      return join(env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "projects", root.replace(/[^a-zA-Z0-9]/g, "-"));
    case "codex":
      return join(env.CODEX_HOME ?? join(home, ".codex"), "sessions");
    case "gemini":
      return join(env.GEMINI_CLI_HOME ?? home, ".gemini", "tmp");
    case "aider":
      return option("--chat-history-file") ?? join(root, ".aider.chat.history.md");
    case "mini":
    case "mini-swe-agent":
      return (
        option("-o", "--output") ??
        join(env.MSWEA_GLOBAL_CONFIG_DIR ?? join(settings, "mini-swe-agent"), "last_mini_run.traj.json")
      );
    default:
      return undefined;
  }
}

/** Lists a file, or the JSON files in a folder, if written since a given time. The newest comes first. */
export function writtenSince(place: string, since: number): string[] {
  const stats = statSync(place, { throwIfNoEntry: false });
  const names = stats?.isDirectory() ? readdirSync(place, { recursive: true, encoding: "utf8" }) : [];
  const files = stats?.isFile()
    ? [place]
    : names.filter((name) => /\.jsonl?$/.test(name)).map((name) => join(place, name));
  return files
    .map((path) => ({ path, at: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .filter(({ at }) => at >= since)
    .sort((a, b) => b.at - a.at)
    .map(({ path }) => path);
}
