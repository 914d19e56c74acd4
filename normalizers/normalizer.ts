import type { JsonLine } from "../src/io/json.ts";
import type { Trace } from "../src/trace/trace.ts";

/** A log is a file, or a folder that holds one run. A normalizer reaches the disk only through it. */
export interface Log {
  /** The path as the user gave it. */
  path: string;
  /** The head is a file's first 64 KB, for telling formats apart. It is empty for a folder. */
  head: string;
  /** These are the names in a folder. A file has none. */
  entries?: readonly string[];
  /** Returns the content, unpacked if the file is gzip or zstd. */
  bytes(): Promise<Buffer>;
  text(): Promise<string>;
  json(): Promise<unknown>;
  /** Streams the file as JSON Lines. */
  records(): AsyncIterable<JsonLine>;
  /** Opens another file or folder, relative to this folder or to this file's folder. It gives undefined if there is none. */
  open(relative: string): Promise<Log | undefined>;
}

/** An agent is started by hand in `root`, in these surroundings. */
export interface Surroundings {
  root: string;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  /** The system's folder for programs' settings, such as `~/.config`. */
  settings: string;
  /** Returns the path that the command line gives to one of these options. */
  option(...names: string[]): string | undefined;
}

/** Recognises one log format and finds its turns. `interpretCalls` works out what their calls did to files. */
export interface Normalizer {
  format: string;
  /** The format's name for people. */
  title: string;
  /** Change it whenever the reader changes. With it, sage does not read an unchanged log again. */
  version?: string;
  /** Its files are runs when they are named, and are passed over when a folder is searched. */
  onlyNamed?: boolean;
  /** The commands that start the agent. */
  programs?: readonly string[];
  /** Lists the files or folders in which the agent would keep its logs, the usual one first. */
  places?(surroundings: Surroundings): string[];
  /** A folder that is recognised is one log, and is not searched further. */
  recognises(log: Log): boolean;
  /** Lists the other files or folders that `read` takes in, such as subagents' logs. They are not runs of their own. */
  companions?(log: Log): Promise<string[]>;
  /** Gives one trace for each run in the log. */
  read(log: Log): AsyncIterable<Trace>;
}
