import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "../sandbox/host-view.ts";
import type { Mount } from "../sandbox/sandbox.ts";

/** Finds the virtual environment or npm prefix of a program on the PATH, unless that prefix holds users' data. */
export function installationOf(program: string | undefined): string | undefined {
  const found = program && findProgram(program);
  if (!found) return undefined;
  const [linked, real] = [found, realpathSync(found)].map((path) => dirname(dirname(path)));
  if (real && existsSync(join(real, "pyvenv.cfg"))) return real;
  const isNpmPrefix = linked && existsSync(join(linked, "lib/node_modules"));
  return isNpmPrefix && !/^\/usr|\/\.local$/.test(linked) ? linked : undefined;
}

/** A virtual environment only links to its Python, so that is mounted too. */
export function mountsFor(install: string): Mount[] {
  const settings = join(install, "pyvenv.cfg");
  const home = existsSync(settings) ? /^home *= *(.+)$/m.exec(readFileSync(settings, "utf8"))?.[1] : undefined;
  const python = home && dirname(home.trim());
  return [install, ...(python && !/^\/(usr|$)/.test(python) ? [python] : [])].map((source) => ({ source }));
}
