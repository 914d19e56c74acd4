import { execFile, spawn } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { buildOnce, environmentKey, memoByKey } from "./builds.ts";
import { clearAbandoned, withScratch } from "./cleanup.ts";
import { type Files, TOOL_CACHES, writeFiles } from "./files.ts";
import { findProgram, hostView, rootView, type SystemView } from "./host-view.ts";
import { namespaceBlocker } from "./namespaces.ts";
import {
  type Command,
  type EnvironmentSpec,
  type Execution,
  OUTPUTS,
  type Sandbox,
  type SandboxOptions,
  WORKSPACE,
} from "./sandbox.ts";
import { checkSetup, ENTRY, STAGE, setupCommand, stageFor } from "./script.ts";
import { limitsOf, MAX_OUTPUT_FILE_BYTES, mountedPaths, Supervision } from "./supervision.ts";
import { watch } from "./watchdog.ts";

const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];
const HOME = "/.sage/home";
/** The folders of a built environment, and where each is seen. */
const KEPT = Object.entries({ workspace: WORKSPACE, home: HOME });
const exec = promisify(execFile);

interface Launch {
  program: string;
  view: SystemView;
  spec: EnvironmentSpec;
  signal?: AbortSignal;
}

export async function openBubblewrap({ cache, onProgress, signal }: SandboxOptions): Promise<Sandbox> {
  const program = process.platform === "linux" && findProgram("bwrap");
  if (!program) throw new SageError(process.platform === "linux" ? "bwrap is not on the PATH" : "it needs Linux");
  const host = await hostView();
  const attempt = (...more: string[]) => exec(program, [...ISOLATION, ...host.binds, ...more, "/bin/sh", "-c", ":"]);
  await attempt("--proc", "/proc").catch((error: { stderr?: string }) => {
    const fault = `bwrap cannot start a sandbox (${error.stderr?.trim() || describeError(error)})`;
    throw new SageError([fault, namespaceBlocker()].filter(Boolean).join(": "));
  });
  const version = (await exec(program, ["--version"])).stdout.trim().replace("bubblewrap ", "");
  for (const folder of [cache, tmpdir()]) clearAbandoned(folder);

  const viewOf = (image: string | undefined): SystemView => {
    if (image === undefined) return host;
    if (existsSync(join(image, "usr")) || existsSync(join(image, "bin"))) return rootView(resolve(image));
    throw new SageError(`bubblewrap cannot run the image ${image}; use Docker, or name a root file system's folder`);
  };
  const identify = async (image: string | undefined): Promise<string> =>
    `bubblewrap:${contentKey([image && resolve(image), viewOf(image).path]).slice(0, 16)}`;
  const builds = memoByKey<boolean>();

  return {
    kind: "bubblewrap",
    version,
    identify,
    async prepare(spec) {
      const launch = { program, view: viewOf(spec.image), spec, signal };
      const built = resolve(cache, environmentKey(spec, await identify(spec.image)));
      const canOverlay = await builds(built, async () => {
        await buildOnce(built, signal, (draft) => {
          if (spec.setup) onProgress?.("running the task's set-up");
          return build(launch, draft);
        });
        // Older versions and some file systems have no overlays. Each run then gets a copy.
        return attempt("--overlay-src", built, "--tmp-overlay", WORKSPACE).then(Boolean, () => false);
      });
      return {
        run: (command) =>
          withScratch(tmpdir(), signal, async (scratch) => {
            const binds: string[] = [];
            for (const [name, target] of KEPT) {
              if (canOverlay) {
                binds.push("--overlay-src", join(built, name), "--tmp-overlay", target);
              } else {
                await exec("cp", ["-a", join(built, name), join(scratch, name)]);
                binds.push("--bind", join(scratch, name), target);
              }
            }
            return execute(launch, scratch, binds, command);
          }),
      };
    },
  };
}

async function build(launch: Launch, draft: string): Promise<void> {
  const { tree, setup } = launch.spec;
  for (const [name] of KEPT) mkdirSync(join(draft, name), { recursive: true });
  if (tree) await copyTree(tree.folder, join(draft, "workspace"), [...TOOL_CACHES, ...(tree.exclude ?? [])]);
  if (setup) {
    const { command, extras } = setupCommand(setup);
    const binds = KEPT.flatMap(([name, target]) => ["--bind", join(draft, name), target]);
    checkSetup(await execute(launch, dirname(draft), binds, command, extras));
  }
}

/** Copies a tree entry by entry, because the destination may lie inside it, as a store does in a repository. */
async function copyTree(source: string, destination: string, exclude: readonly string[]): Promise<void> {
  const filter = (path: string): boolean => {
    const stats = lstatSync(path);
    return !exclude.includes(basename(path)) && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  mkdirSync(destination, { recursive: true });
  for (const name of readdirSync(source)) {
    const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter };
    await cp(join(source, name), join(destination, name), options);
  }
  // Datasets are often kept read-only, and nothing in this sandbox may override a file's mode.
  await exec("chmod", ["-R", "u+w", destination]);
}

async function execute(
  { program, view, spec, signal }: Launch,
  scratch: string,
  binds: string[],
  command: Command,
  extras?: Files,
): Promise<Execution> {
  signal?.throwIfAborted();
  const [stage, out, hosts] = [join(scratch, "in"), join(scratch, "out"), join(scratch, "hosts")];
  const limits = limitsOf(command);
  writeFiles(stage, stageFor(command, extras));
  mkdirSync(out);
  writeFileSync(hosts, "127.0.0.1 localhost sandbox\n::1 localhost\n");
  const network =
    (command.network ?? "none") === "none"
      ? ["--hostname", "sandbox", "--ro-bind", hosts, "/etc/hosts"]
      : ["--share-net", ...["/etc/hosts", "/etc/resolv.conf"].flatMap((path) => ["--ro-bind-try", path, path])];
  const args = [
    ...ISOLATION,
    ...["--info-fd", "3", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...view.binds,
    ...network,
    ...binds,
    ...mountedPaths(spec, command).flatMap((path) => ["--ro-bind", path, path]),
    ...["--ro-bind", stage, STAGE, "--bind", out, OUTPUTS, "--chdir", WORKSPACE],
    ...ENTRY,
  ];
  const env = { PATH: `${HOME}/.local/bin:${view.path}`, HOME, LANG: "C.UTF-8" };
  // The child gets its own process group, so that Ctrl-C is never taken for the command's own ending.
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe", "pipe"], detached: true });
  const kill = (): boolean => child.kill("SIGKILL");
  const supervision = new Supervision(command, kill);
  signal?.addEventListener("abort", kill);
  child.stdout?.on("data", (chunk: Buffer) => supervision.take("stdout", chunk));
  child.stderr?.on("data", (chunk: Buffer) => supervision.take("stderr", chunk));
  const inMemory = ["/", "/tmp", "/dev", ...binds.filter((_, at) => binds[at - 1] === "--tmp-overlay")];
  let info = "";
  let endWatch: (() => void) | undefined;
  child.stdio[3]?.on("data", (chunk: Buffer) => {
    info += chunk;
    const pid = /"child-pid": *(\d+)\D/.exec(info)?.[1];
    if (pid) endWatch ??= watch(Number(pid), inMemory, limits, (limit) => supervision.stop(limit));
  });
  const closed = new Promise<number>((done, fail) => {
    child.on("error", fail).on("close", (code, name) => done(code ?? 128 + constants.signals[name ?? "SIGKILL"]));
  }).finally(() => {
    endWatch?.();
    signal?.removeEventListener("abort", kill);
  });
  const ended = supervision.finish(await closed);
  signal?.throwIfAborted();
  if (ended.exitCode === 1 && !ended.stdout && /^bwrap: [^\n]*\n$/.test(ended.stderr)) {
    throw new SageError(`bubblewrap could not start: ${ended.stderr.trim()}`);
  }
  return { ...ended, outputs: readOutputs(out) };
}

function readOutputs(folder: string): Record<string, string> {
  const outputs: [string, string][] = [];
  let room = MAX_OUTPUT_FILE_BYTES;
  for (const name of readdirSync(folder)) {
    const stats = lstatSync(join(folder, name));
    if (!stats.isFile() || stats.size > room) continue;
    room -= stats.size;
    outputs.push([name, readFileSync(join(folder, name), "utf8")]);
  }
  return Object.fromEntries(outputs);
}
