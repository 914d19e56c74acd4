import { describeError, SageError } from "../io/errors.ts";
import { SANDBOX_KINDS, type Sandbox, type SandboxKind, type SandboxOptions } from "./sandbox.ts";

export const REMEDIES: Record<SandboxKind, string> = {
  docker:
    "install and start Docker (https://docs.docker.com/get-docker/), or name a running engine with docker context use or DOCKER_HOST",
  bubblewrap: "on Linux, install the bubblewrap package (apt install bubblewrap) and allow user namespaces",
};

export type Probe = { kind: SandboxKind } & ({ sandbox: Sandbox } | { fault: string });

/** Tries one kind of sandbox, and clears what a crashed run left in it. */
export async function probeSandbox(kind: SandboxKind, options: SandboxOptions): Promise<Probe> {
  try {
    const open =
      kind === "docker" ? (await import("./docker.ts")).openDocker : (await import("./bubblewrap.ts")).openBubblewrap;
    return { kind, sandbox: await open(options) };
  } catch (error) {
    return { kind, fault: describeError(error) };
  }
}

/** This is thrown if no sandbox works. It ends the whole command, since every other case would fail too. */
export class NoSandbox extends SageError {}

/** Opens the first of some kinds that works here. Nothing ever runs on the host instead. */
export async function openSandbox(
  options: SandboxOptions,
  kinds: readonly SandboxKind[] = SANDBOX_KINDS,
): Promise<Sandbox> {
  const faults: string[] = [];
  for (const kind of kinds) {
    const probe = await probeSandbox(kind, options);
    if ("sandbox" in probe) return probe.sandbox;
    faults.push(`  ${kind}: ${probe.fault}; ${REMEDIES[kind]}`);
  }
  throw new NoSandbox(`no sandbox is available, and sage runs nothing outside one\n${faults.join("\n")}`);
}
