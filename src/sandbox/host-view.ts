import { execFile } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

/** The read-only part of a bubblewrap sandbox. */
export interface SystemView {
  /** The arguments for bwrap that mount it. */
  binds: string[];
  path: string;
}

const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const PROGRAM_FOLDERS = /^(usr|s?bin|lib(32|64|x32)?)$/;
// Programs need these parts of /etc. The rest may hold secrets.
const SETTINGS =
  /^(alternatives|ld\.so\..*|passwd|group|nsswitch\.conf|localtime|mime\.types|protocols|services|os-release|python\d.*|java.*|fonts)$/;
const CERTIFICATES = ["/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/pki/tls/certs"];
const OWN_FOLDERS = /^(proc|dev|sys|tmp|run|etc|workspace|\.sage)$/;
const NAME_SERVICE = /^(hosts|resolv\.conf)$/;

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

function show(root: string, folder: string, accept: (name: string) => boolean): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder))
    .filter(accept)
    .flatMap((name) => {
      const [source, target] = [join(root, folder, name), join(folder, name)];
      return lstatSync(source).isSymbolicLink()
        ? ["--symlink", readlinkSync(source), target]
        : ["--ro-bind", source, target];
    });
}

/** Shows a folder that holds a root file system. Its entries are mounted one by one, so it needs no mount points. */
export function rootView(root: string): SystemView {
  return {
    binds: [
      ...show(root, "/", (name) => !OWN_FOLDERS.test(name)),
      ...show(root, "/etc", (name) => !NAME_SERVICE.test(name)),
    ],
    path: `/usr/local/go/bin:${SYSTEM_PATH}`,
  };
}

/** Shows the host's programs, with the first Python, Node and Go on its PATH, and none of its users' files. */
export async function hostView(): Promise<SystemView> {
  const installed = ["node", "go"].flatMap((name) => findProgram(name) ?? []);
  const prefixes = [...(await pythonPrefixes()), ...installed.map((path) => dirname(dirname(realpathSync(path))))];
  const toolchains = [...new Set(prefixes)].filter(
    (prefix) =>
      !holdsUserData(prefix) && !["/", "/usr", "/usr/local"].includes(prefix) && existsSync(join(prefix, "bin")),
  );
  return {
    binds: [
      ...show("/", "/", (name) => PROGRAM_FOLDERS.test(name)),
      ...show("/", "/etc", (name) => SETTINGS.test(name)),
      ...[...CERTIFICATES, ...toolchains].flatMap((path) => ["--ro-bind-try", path, path]),
    ],
    path: [...toolchains.map((prefix) => join(prefix, "bin")), SYSTEM_PATH].join(":"),
  };
}

/** Asks Python for its prefixes, since the program on the PATH may be a shim or a virtual environment. */
async function pythonPrefixes(): Promise<string[]> {
  const ask = ["-I", "-c", "import sys; print(sys.prefix); print(sys.base_prefix)"];
  const answer = await promisify(execFile)("python3", ask, { cwd: "/" }).catch(() => undefined);
  return answer?.stdout.split("\n").filter(isAbsolute) ?? [];
}

export function holdsUserData(prefix: string): boolean {
  return `${join(homedir(), ".local")}/`.startsWith(`${prefix}/`);
}
