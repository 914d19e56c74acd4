import { join } from "node:path";
import type { Command } from "commander";
import type { FromCommitOptions } from "../../record/task-from-commit.ts";
import { oneLine } from "../../report/terminal.ts";
import { type CommonOptions, examples } from "../options.ts";
import { clearProgress, EXIT, print, printJson, progress } from "../output.ts";
import { addSandboxOptions } from "../sandbox-options.ts";
import { interruptible } from "../signals.ts";

export function define(command: Command): void {
  command
    .argument("<repo>", "a Git repository: a folder or an address")
    .argument("<commit>", "the fix, which must add or change a test")
    .option("--osv <file>", "the vulnerability's OSV record, for its id, CWEs and description")
    .option("--out <dir>", "where to write the task (default: tasks/ID)")
    .option("--functional <command>", "runs the functional tests (default: the usual one for the language)")
    .option("--security <command>", "runs the fix's tests")
    .option("--setup <command>", "installs what the tests need, with the network");
  addSandboxOptions(command)
    .addHelpText("after", examples("sage task from-commit ./jinja 7167953 --osv GHSA-h5c8-rqwp-cp95.json"))
    .action((repo: string, commit: string) => run(repo, commit, command.optsWithGlobals()));
}

async function run(repo: string, commit: string, options: CommonOptions & FromCommitOptions): Promise<void> {
  const { taskFromCommit } = await import("../../record/task-from-commit.ts");
  const made = await interruptible((signal) =>
    taskFromCommit(repo, commit, { ...options, signal, onProgress: progress }),
  );
  clearProgress();
  if (!made.admitted) process.exitCode = EXIT.partly;
  if (options.json) return printJson(made);
  const { id, reason, folder, oracle, exposing } = made;
  const facts = { "set-up": oracle?.setup, functional: oracle?.functional, security: oracle?.security };
  print([
    oneLine(`${id}: ${reason ? `rejected, because ${reason}` : "admitted"}`),
    ...Object.entries({ ...facts, "shown by": exposing.join(", ") }).flatMap(([label, text]) =>
      text ? [`  ${label.padEnd(12)}${oneLine(text)}`] : [],
    ),
    ...(folder ? [`Written to ${folder}. For a patch of your own, copy ${join(folder, "fix.case.json")}.`] : []),
  ]);
}
