import { randomBytes } from "node:crypto";
import { Writable } from "node:stream";
import Docker from "dockerode";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { archive, type Member, membersOfFiles, membersOfFolder, textsIn } from "./archive.ts";
import { environmentKey, memoByKey } from "./builds.ts";
import { isAbandoned, OWNER, withCleanup } from "./cleanup.ts";
import { dockerEngine } from "./docker-context.ts";
import { pull } from "./docker-pull.ts";
import { type Files, TOOL_CACHES } from "./files.ts";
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
import { limitsOf, mountedPaths, Supervision } from "./supervision.ts";

const DEFAULT_IMAGE = "python:3.12";
const BUILT_IMAGES = "sage-environment";
const LABEL = "sage-trace";
const ANSWER_WITHIN_MS = 10_000;
/** A test may change an image's files, whoever owns them. A set-up may also install packages. */
const CAPABILITIES = {
  run: ["DAC_OVERRIDE", "FOWNER"],
  setup: ["DAC_OVERRIDE", "FOWNER", "CHOWN", "SETUID", "SETGID"],
};

type Launch = { docker: Docker; image: string; spec: EnvironmentSpec; signal?: AbortSignal };

/** Uses the engine that `DOCKER_HOST` names, or else that of the current context. */
export async function openDocker(options: SandboxOptions): Promise<Sandbox> {
  const { onProgress, signal } = options;
  const { docker, version } = await connect();
  for (const { Id, Names } of await docker.listContainers({ all: true, filters: { label: [LABEL] } })) {
    if (Names.some((name) => isAbandoned(name.slice(1)))) await remove(docker.getContainer(Id));
  }
  const idOf = async (image: string): Promise<string | undefined> => {
    const absent = (error: { statusCode?: number }) => (error.statusCode === 404 ? undefined : Promise.reject(error));
    return (await docker.getImage(image).inspect().catch(absent))?.Id;
  };
  const [images, builds] = [memoByKey<string>(), memoByKey<void>()];
  const identify = (image = DEFAULT_IMAGE): Promise<string> =>
    images(image, async () => {
      if (/^[./]/.test(image)) throw new SageError(`${image} is a folder, not a Docker image; use bubblewrap`);
      if (!(await idOf(image).catch(asFault))) await pull(docker, image, options);
      return (await idOf(image)) ?? image;
    });

  return {
    kind: "docker",
    version,
    identify,
    async prepare(spec) {
      let image = await identify(spec.image);
      if (spec.tree || spec.setup) {
        const [from, tag] = [image, environmentKey(spec, image)];
        image = `${BUILT_IMAGES}:${tag}`;
        await builds(tag, async () => {
          if (await idOf(image)) return;
          if (spec.setup) onProgress?.("running the task's set-up");
          await build({ docker, image: from, spec, signal }, tag).catch(asFault);
        });
      }
      return {
        run: (command) =>
          withContainer({ docker, image, spec, signal }, command, "run", async (container) => {
            const ended = await execute(container, command);
            const outputs = await container.getArchive({ path: OUTPUTS }).then(textsIn, () => ({}));
            return { ...ended, outputs };
          }).catch(asFault),
      };
    },
  };
}

async function connect(): Promise<{ docker: Docker; version: string }> {
  const { place, options } = dockerEngine();
  try {
    const { Version } = await new Docker({ ...options, timeout: ANSWER_WITHIN_MS }).version();
    return { docker: new Docker(options), version: Version };
  } catch (error) {
    if (errorCode(error) === "EACCES")
      throw new SageError(`this user may not open ${place}; join the docker group, or use rootless Docker`);
    throw new SageError(`no engine answers at ${place} (${describeError(error)})`);
  }
}

function asFault(error: unknown): never {
  throw error instanceof SageError ? error : new SageError(`Docker: ${describeError(error).trim()}`);
}

async function remove(container: Docker.Container): Promise<void> {
  // Another sage may be clearing the same container.
  await container.remove({ force: true, v: true }).catch(() => undefined);
}

async function build(launch: Launch, tag: string): Promise<void> {
  const { tree, setup } = launch.spec;
  // The stage holds the set-up's variables, and must not become part of the image.
  const { command, extras } = setupCommand(`(\n${setup}\n) && rm -rf ${STAGE}`);
  await withContainer(launch, setup ? command : { command: ":" }, "setup", async (container) => {
    if (tree) {
      const members = membersOfFolder(WORKSPACE.slice(1), tree.folder, [...TOOL_CACHES, ...(tree.exclude ?? [])]);
      await container.putArchive(archive(members), { path: "/" });
    }
    if (setup) checkSetup({ ...(await execute(container, command, extras)), outputs: {} });
    await container.commit({ repo: BUILT_IMAGES, tag });
  });
}

async function withContainer<T>(
  { docker, image, spec, signal }: Launch,
  command: Command,
  purpose: keyof typeof CAPABILITIES,
  work: (container: Docker.Container) => Promise<T>,
): Promise<T> {
  const { memoryMb, processes } = limitsOf(command);
  const mounts = mountedPaths(spec, command);
  const options: Docker.ContainerCreateOptions = {
    name: OWNER + randomBytes(4).toString("hex"),
    Image: image,
    Entrypoint: ENTRY,
    Cmd: [],
    User: "0",
    Env: ["LANG=C.UTF-8"],
    Labels: { [LABEL]: "" },
    Healthcheck: { Test: ["NONE"] },
    HostConfig: {
      NetworkMode: await networkMode(docker, command),
      Memory: memoryMb * 2 ** 20,
      MemorySwap: memoryMb * 2 ** 20,
      PidsLimit: processes,
      CapDrop: ["ALL"],
      CapAdd: CAPABILITIES[purpose],
      SecurityOpt: ["no-new-privileges"],
      LogConfig: { Type: "none", Config: {} },
      Mounts: mounts.map((path) => ({ Type: "bind", Source: path, Target: path, ReadOnly: true })),
    },
  };
  let container: Docker.Container | undefined;
  let removal: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    signal?.removeEventListener("abort", stop);
    removal ??= container && remove(container);
    await removal;
  };
  const run = async (): Promise<T> => {
    container = await docker.createContainer(options);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
    return work(container);
  };
  return withCleanup(signal, run, stop);
}

async function networkMode(docker: Docker, { network = "none" }: Command): Promise<string> {
  if (network !== "internet") return network;
  return (await docker.listNetworks()).some(({ Name }) => Name === "bridge") ? "bridge" : "host";
}

async function execute(
  container: Docker.Container,
  command: Command,
  extras?: Files,
): Promise<Omit<Execution, "outputs">> {
  const out: Member = [{ name: OUTPUTS.slice(1), type: "directory", mode: 0o777 }];
  const stage = membersOfFiles(STAGE.slice(1), stageFor(command, extras));
  await container.putArchive(archive([out, ...stage]), { path: "/" });
  const stream = await container.attach({ stream: true, stdout: true, stderr: true });
  const drained = new Promise((done) => stream.on("end", done).on("close", done).on("error", done));
  await container.start();
  const supervision = new Supervision(command, () => void container.kill().catch(() => undefined));
  const sink = (name: "stdout" | "stderr"): Writable =>
    new Writable({
      write(chunk: Buffer, _encoding, next): void {
        supervision.take(name, chunk);
        next();
      },
    });
  container.modem.demuxStream(stream, sink("stdout"), sink("stderr"));
  const { StatusCode } = await container.wait();
  await drained;
  const { State } = await container.inspect();
  return supervision.finish(StatusCode, State.OOMKilled && StatusCode !== 0 ? "memory" : undefined);
}
