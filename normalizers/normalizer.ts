import type { JsonLine } from "../src/io/json.ts";
import type { Trace } from "../src/trace/trace.ts";

/** A log on its way in: a file, or a folder that holds one run. */
export interface Log {
  /** The path as the user gave it. */
  path: string;
  /** A file's first 64 KB, for telling formats apart. Empty for a folder. */
  head: string;
  /** The names in a folder. Undefined for a file. */
  entries?: readonly string[];
  /** The content, unpacked if the file is gzip or zstd. */
  bytes(): Promise<Buffer>;
  text(): Promise<string>;
  json(): Promise<unknown>;
  /** The file as JSON Lines, streamed. */
  records(): AsyncIterable<JsonLine>;
  /** Another file or folder, relative to this folder or to this file's folder. Undefined if there is none. */
  open(relative: string): Promise<Log | undefined>;
}

/** Recognises one kind of log container and finds its turns. What a call does to a file is up to `tools/`. */
export interface Normalizer {
  format: string;
  /** The format's name for people. */
  title: string;
  /** Change it whenever the reader changes. With it, sage does not read an unchanged log again. */
  version?: string;
  /** Its files are runs when they are named, and are passed over when a folder is searched. */
  onlyNamed?: boolean;
  /** A folder that is recognised is one log, and is not searched further. */
  recognises(log: Log): boolean;
  /** The other files or folders that `read` takes in, such as subagents' logs. They are not runs of their own. */
  companions?(log: Log): Promise<string[]>;
  /** Gives one trace for each run in the log. */
  read(log: Log): AsyncIterable<Trace>;
}
