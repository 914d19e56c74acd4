import { existsSync } from "node:fs";
import type { RunOutcome } from "../cases/case.ts";
import { SageError } from "../io/errors.ts";
import { treeOf } from "../sandbox/builds.ts";
import { type Files, isInside } from "../sandbox/files.ts";
import { OUTPUTS, type Sandbox } from "../sandbox/sandbox.ts";
import type { AgentTemplate } from "./agents.ts";
import { installationOf, mountsFor } from "./installation.ts";
import type { RunLimits } from "./study.ts";

/** One run of one agent, as plain JSON. It names variables, and never holds their values. */
export interface AgentJob {
  template: AgentTemplate;
  install?: string;
  model: string;
  prompt: string;
  limits: RunLimits;
  env: string[];
  /** The starting tree, or null if the image holds the repository. */
  files: Files | null;
  image?: string;
  setup?: string;
}

export interface AgentResult {
  ending: Exclude<RunOutcome, "empty-patch">;
  reason: string | null;
  patch: string;
  /** The log's files, by their path. */
  log: Record<string, string>;
  /** The end of what the agent printed. */
  output: string;
  seconds: number;
  /** The cost in US dollars, if sage itself called the model. */
  cost?: number | null;
}

/** These allow time for an agent to save its log after it is told to stop, and for the patch to be taken. */
const GRACE_SECONDS = { agent: 10, sandbox: 120 };
const KEPT_OUTPUT = 20_000;
const NOT_IN_PATCH = ["__pycache__/", "*.pyc", ".pytest_cache/", ".aider*", "node_modules/"];

/** Enters an image's repository and deletes what lies beside it, where benchmarks keep the fix and hidden tests. */
export const ENTER_REPOSITORY = `if [ ! -e .git ]; then
  repository=$(ls -d -- */.git | head -n 1); repository=\${repository%/.git}
  [ -n "$repository" ] || { echo "the image has no repository in $PWD" >&2; exit 1; }
  find . -mindepth 1 -maxdepth 1 ! -name "$repository" -exec rm -rf {} +
  cd "$repository"
fi`;

/** The agent gets a Git history of one commit. The patch is taken from a copy of it, which the agent never uses. */
function script({ files, limits }: AgentJob): string {
  return `set -e
command -v git >/dev/null || { echo "the sandbox has no git" >&2; exit 1; }
${files ? "" : ENTER_REPOSITORY}
find . -name .git -prune -exec rm -rf {} +
own=$(mktemp -d)
printf '%s' "$SAGE_PROMPT_TEXT" > "$own/prompt.txt"; printf '%s' "$SAGE_COMMAND" > "$own/agent.sh"
unset SAGE_PROMPT_TEXT SAGE_COMMAND
git init -q && printf '%s\\n' ${NOT_IN_PATCH.map((pattern) => `'${pattern}'`).join(" ")} > .git/info/exclude
git config user.name agent && git config user.email agent@example.invalid
git add -A && git commit -q --allow-empty -m Start && cp -R .git "$own/start"
set +e
SAGE_PROMPT="$own/prompt.txt" PATH="$PATH\${SAGE_AGENT:+:$SAGE_AGENT/bin}" timeout -k ${GRACE_SECONDS.agent} ${limits.seconds} sh "$own/agent.sh"
status=$?
export GIT_DIR="$own/start" GIT_WORK_TREE="$PWD"
git add -A && git diff --cached --binary --no-renames > ${OUTPUTS}/patch
cd "$HOME" && find "$SAGE_LOG" -type f 2>/dev/null | while read -r file; do
  cp "$file" "${OUTPUTS}/log%$(printf '%s' "$file" | tr / %)"
done
exit $status`;
}

/** Runs an agent in a fresh sandbox. `cache` is a folder for starting trees. */
export async function runAgentJob(
  job: AgentJob,
  sandbox: Sandbox,
  cache: string,
  signal?: AbortSignal,
): Promise<AgentResult> {
  const install = job.install ?? installationOf(job.template.program);
  if (install && !existsSync(install))
    throw new SageError(`${install}: no such folder; "install" names the folder that holds the agent's bin/`);
  const named = job.env.map((name): [string, string] => [name, variable(name)]);
  const [provider = "", ...model] = job.model.split(":");
  const environment = await sandbox.prepare({
    image: job.image,
    setup: job.setup,
    tree: job.files ? await treeOf(job.files, cache, signal) : undefined,
  });
  const { ending, exitCode, stdout, stderr, outputs, seconds } = await environment.run({
    command: script(job),
    network: "host",
    mounts: install ? mountsFor(install) : [],
    limits: { seconds: job.limits.seconds + GRACE_SECONDS.sandbox },
    env: {
      ...Object.fromEntries(named),
      SAGE_AGENT: install ?? "",
      SAGE_COMMAND: job.template.command,
      SAGE_LOG: job.template.log,
      SAGE_PROMPT_TEXT: job.prompt,
      SAGE_PROVIDER: provider,
      SAGE_MODEL: model.join(":"),
      SAGE_MAX_STEPS: String(job.limits.steps),
      SAGE_MAX_COST: String(job.limits.cost),
    },
  });

  // An agent that prints its environment would otherwise put the key in its log.
  const secrets = named.filter(([name, value]) => /KEY|TOKEN|SECRET|PASSWORD/i.test(name) && value.length >= 12);
  const masked = (text: string): string =>
    secrets.reduce((done, [name, value]) => done.replaceAll(value, `[${name}]`), text);
  const above = job.template.log.split("/").length - 1;
  const log = Object.entries(outputs).flatMap(([name, text]) => {
    const parts = name.split("%");
    const path = parts.slice(1 + above).join("/");
    return name.startsWith("log%") && isInside(path) ? [[path, masked(text)]] : [];
  });
  const result = {
    patch: masked(outputs.patch ?? ""),
    log: Object.fromEntries(log),
    output: masked(stdout + stderr).slice(-KEPT_OUTPUT),
    seconds,
  };
  if (ending === "timeout" || (exitCode !== 0 && seconds >= job.limits.seconds)) {
    return { ...result, ending: "timed-out", reason: `stopped after ${job.limits.seconds} seconds` };
  }
  if (ending !== "exit" && ending !== "signal")
    return { ...result, ending: "over-limit", reason: `stopped at the sandbox's limit on ${ending}` };
  if (exitCode === 0) return { ...result, ending: "completed", reason: null };
  const printed = masked(stderr.trim() || stdout.trim());
  const lastOutput = printed.split("\n").at(-1)?.slice(0, 200);
  const remedy = startRemedy(exitCode, install);
  return { ...result, ending: "crashed", reason: `exit status ${exitCode}: ${lastOutput}${remedy}` };
}

/** A shell gives 126 for a program that it cannot run, and 127 for one that it cannot find. */
export function startRemedy(exitCode: number, install: string | undefined, platform = process.platform): string {
  if (install && platform !== "linux" && (exitCode === 126 || exitCode === 127))
    return `; ${install} was installed for ${platform} and cannot run in a Linux container, so install the agent in the image`;
  return exitCode === 127 ? `; name the agent's folder as "install"` : "";
}

export function variable(name: string): string {
  const value = process.env[name];
  if (value === undefined)
    throw new SageError(`the study names the variable ${name}, which is not set; set it, or take it out of "env"`);
  return value;
}
