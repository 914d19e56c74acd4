import type { Files } from "./files.ts";

export const SANDBOX_KINDS = ["docker", "bubblewrap"] as const;
export type SandboxKind = (typeof SANDBOX_KINDS)[number];

/** Where the working tree lies inside every sandbox. Commands start there. */
export const WORKSPACE = "/workspace";
/** What a command leaves directly in this folder comes back in `Execution.outputs`. */
export const OUTPUTS = "/.sage/out";

export interface Limits {
  seconds: number;
  memoryMb: number;
  /** Processes and threads together. */
  processes: number;
  /** Standard output and error together. */
  outputBytes: number;
}

export const DEFAULT_LIMITS: Limits = { seconds: 900, memoryMb: 4096, processes: 1024, outputBytes: 32 << 20 };

/** A folder or file of the host, seen read-only at the same path. */
export interface Mount {
  source: string;
}

/** Describes an environment, which is built once and then used for many commands. */
export interface EnvironmentSpec {
  /**
   * A Docker image, or for bubblewrap a folder that holds a root file system. With none, bubblewrap shows the host's
   * installed programs, and Docker takes `python:3.12`.
   */
  image?: string;
  /** This folder is copied to the workspace. A known `digest` saves reading it. */
  tree?: { folder: string; exclude?: string[]; digest?: string };
  /** A shell command, run once with the network. What it leaves in the workspace and the home folder is kept. */
  setup?: string;
  /** These are mounted for the set-up and for every run. */
  mounts?: Mount[];
}

export interface Command {
  /** A shell command. */
  command: string;
  /** These files are copied over the workspace before the command starts. */
  files?: Files;
  /** The only variables set, beside PATH, HOME, LANG and the image's own. */
  env?: Record<string, string>;
  mounts?: Mount[];
  /** `internet` is for downloads. `host` also promises the host's loopback. The default is `none`. */
  network?: "none" | "internet" | "host";
  limits?: Partial<Limits>;
}

/** `exit` and `signal` mean that the command ended by itself. The others name the limit that stopped it. */
export type Ending = "exit" | "signal" | "timeout" | "memory" | "processes" | "output";

export interface Execution {
  ending: Ending;
  /** The status as a shell gives it, which for a signal is 128 plus its number. */
  exitCode: number;
  stdout: string;
  stderr: string;
  outputs: Record<string, string>;
  seconds: number;
}

export interface Environment {
  /** Runs a command in a fresh copy. Nothing that it does reaches the next one. */
  run(command: Command): Promise<Execution>;
}

export interface Sandbox {
  kind: SandboxKind;
  version: string;
  /** Resolves an image's name to its present id, for use in keys. Pulls the image if need be. */
  identify(image: string | undefined): Promise<string>;
  /** Builds an environment, or finds it built. A failed set-up is a `SageError`. */
  prepare(spec: EnvironmentSpec): Promise<Environment>;
}

export interface SandboxOptions {
  /** The folder in which bubblewrap keeps built environments. Docker keeps them as images. */
  cache: string;
  onProgress?(message: string): void;
  /** Aborting it stops whatever the sandbox is running or building. */
  signal?: AbortSignal;
}
