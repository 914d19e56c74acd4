import { readFileSync, statSync } from "node:fs";
import { SageError } from "../io/errors.ts";
import { checkFiles, type Files } from "./files.ts";
import { type Command, type Execution, WORKSPACE } from "./sandbox.ts";

/** Where a command's script and files wait inside the sandbox. */
export const STAGE = "/.sage/in";
export const ENTRY = ["/bin/sh", `${STAGE}/run.sh`];

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * Makes the files to put at `STAGE`. The script copies them into place from inside, where no link can lead to
 * the host. Variables are in the script, so that neither a process list nor an image's record shows them.
 */
export function stageFor({ command, files = {}, env = {} }: Command, extras: Files = {}): Files {
  checkFiles(files);
  const paths = Object.keys(files);
  const laid = Object.entries(files).filter(([, content]) => content !== null);
  const badName = Object.keys(env).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (badName !== undefined) throw new SageError(`"${badName}" cannot be the name of an environment variable`);
  const script = [
    `mkdir -p ${WORKSPACE} && cd ${WORKSPACE} || exit 125`,
    ...(paths.length > 0 ? [`rm -rf -- ${paths.map(quote).join(" ")} || exit 125`] : []),
    ...(laid.length > 0 ? [`cp -RP ${STAGE}/files/. . || exit 125`] : []),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}`),
    `"$(command -v bash || echo /bin/sh)" -c ${quote(command)}`,
    // This keeps the shell as process 1, which ignores signals, and the command as its child, which does not.
    'exit "$?"',
  ];
  return {
    "run.sh": `${script.join("\n")}\n`,
    ...Object.fromEntries(laid.map(([path, content]) => [`files/${path}`, content])),
    ...extras,
  };
}

const DOWNLOAD_SETTINGS =
  /^((https?|no|all)_proxy|pip_(extra_)?index_url|pip_trusted_host|npm_config_registry|goproxy|gosumdb)$/i;
const CERTIFICATE_FILES = ["SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO"];
const SETUP_SECONDS = 3600;

/** Makes a set-up's command, with the host's proxies, mirrors and certificate authorities. Tests get none of them. */
export function setupCommand(setup: string): { command: Command; extras: Files } {
  const env: Record<string, string> = {};
  const extras: Files = {};
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (DOWNLOAD_SETTINGS.test(name)) env[name] = value;
    if (CERTIFICATE_FILES.includes(name) && value && statSync(value, { throwIfNoEntry: false })?.isFile()) {
      const certificates = readFileSync(value, "utf8").match(/-+BEGIN CERTIFICATE-+[^-]+-+END CERTIFICATE-+/g) ?? [];
      extras[`${name}.pem`] = `${certificates.join("\n")}\n`;
      env[name] = `${STAGE}/${name}.pem`;
    }
  }
  return { command: { command: setup, env, network: "internet", limits: { seconds: SETUP_SECONDS } }, extras };
}

export function checkSetup({ ending, exitCode, stdout, stderr }: Execution): void {
  if (ending === "exit" && exitCode === 0) return;
  const lastOutput = (stderr.trim() || stdout.trim()).split("\n").slice(-4).join("\n").slice(-600);
  const how = ending === "exit" || ending === "signal" ? `exit ${exitCode}` : `limit reached: ${ending}`;
  throw new SageError(`the task's set-up failed (${how})${lastOutput && `: ${lastOutput}`}`);
}
