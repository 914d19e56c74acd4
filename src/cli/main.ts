#!/usr/bin/env node
// The build copies the project's modules below into the command's file, so they may hold no state and no class.
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { memoryCap } from "../io/memory-cap.ts";
import { VERSION } from "../io/package.ts";
import { COMMANDS } from "./commands.ts";
import { examples } from "./options.ts";

async function main(argv: string[]): Promise<void> {
  const cap = memoryCap();
  if (cap && !process.execArgv.includes("--disable-wasm-trap-handler")) {
    process.exitCode = await (await import("./restart.ts")).restartUnder(cap);
    return;
  }
  // V8 would spend seconds and half a gigabyte on optimising Ruff and the grammar for bash, and gain nothing by it.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  const program = new Command("sage")
    .description(
      "Finds the turn where a coding agent's run first went wrong, when its patch passes the tests and is still vulnerable.",
    )
    .version(VERSION)
    .option("--store <dir>", "the folder that holds all state", ".sage")
    .option("--json", "print JSON Lines, and nothing else, on standard output")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(see --help)")
    .addHelpText("after", examples("sage localize traces/", "sage explain sql-search", "sage blame run.json"))
    .exitOverride();
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (argv.includes(name)) (await load()).define(command);
  }
  await program.parseAsync(argv, { from: "user" });
}

let failure: Promise<number> | undefined;

/** Reports only the first failure, because later ones follow from it. */
async function fail(error: unknown): Promise<void> {
  // Commander also throws to say that it has shown the help or the version.
  if (error instanceof CommanderError && error.exitCode === 0) return;
  failure ??= import("./boundary.ts").then(({ report }) => report(error));
  process.exitCode = await failure;
}

for (const stream of [process.stdout, process.stderr]) {
  // A reader such as `head` may leave early. The work still finishes, so that its results reach the store.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") fail(error).then(() => process.exit());
  });
}

// The library has no terminal, so it tells of a damaged store through Node's warnings.
process.removeAllListeners("warning").on("warning", ({ message }) => process.stderr.write(`warning: ${message}\n`));

// Node would report success if it ran out of work while the command still waited for something.
const stalled = (): Promise<void> => fail(new Error("the command ended before its work was done"));
process.once("beforeExit", stalled);
main(process.argv.slice(2))
  .catch(fail)
  .finally(() => process.off("beforeExit", stalled));
