import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { SageError } from "../../io/errors.ts";
import { ACTIVATE } from "../../languages/python.ts";
import { findProgram, holdsUserData } from "../../sandbox/host-view.ts";
import type { Mount, SandboxOptions } from "../../sandbox/sandbox.ts";
import { quote } from "../../sandbox/script.ts";

const exec = promisify(execFile);

/** Begins a set-up by making the virtual environment. `prefix` is an installation that the sandbox is shown. */
export function venvSetup(version: string, prefix?: string): string {
  const python = quote(prefix ? join(prefix, "bin", `python${version}`) : `python${version}`);
  return `export PIP_NO_CACHE_DIR=1; ${python} -m venv "$HOME/venv" && ${ACTIVATE} || exit`;
}

export interface Installation {
  prefix: string;
  mounts: Mount[];
}

/** Finds a Python of one version for bubblewrap, or installs it from conda-forge. */
export async function hostPython(
  version: string,
  { cache, onProgress, signal }: SandboxOptions,
): Promise<Installation> {
  const own = resolve(cache, `python-${version}`);
  const pyenv = join(process.env.PYENV_ROOT ?? join(homedir(), ".pyenv"), "versions");
  const prefixes = [own, ...(existsSync(pyenv) ? readdirSync(pyenv).map((name) => join(pyenv, name)) : [])];
  const name = `python${version}`;
  const candidates = [...prefixes.map((prefix) => join(prefix, "bin", name)), findProgram(name) ?? ""];
  for (const program of candidates.filter((path) => existsSync(path))) {
    const ask = ["-I", "-c", "import ensurepip, sys; print(sys.base_prefix)"];
    const prefix = (await exec(program, ask, { cwd: "/" }).catch(() => undefined))?.stdout.trim();
    if (prefix === "/usr" || prefix === "/usr/local") return { prefix, mounts: [] };
    if (prefix && !holdsUserData(prefix)) return { prefix, mounts: [{ source: prefix }] };
  }
  const manager = ["micromamba", "mamba", "conda"].map(findProgram).find(Boolean);
  const remedy = `install it (pyenv install ${version}), put micromamba on the PATH, or use --sandbox docker`;
  if (!manager) throw new SageError(`the task needs Python ${version}; ${remedy}`);
  onProgress?.(`installing Python ${version} in ${dirname(own)}`);
  const create = ["create", "-qy", "-p", own, "--override-channels", "-c", "conda-forge", `python=${version}`, "pip"];
  await exec(manager, create, { signal }).catch((error: { stderr?: string }) => {
    throw new SageError(
      `Python ${version} could not be installed (${error.stderr?.trim().split("\n").at(-1)}); ${remedy}`,
    );
  });
  return { prefix: own, mounts: [{ source: own }] };
}
