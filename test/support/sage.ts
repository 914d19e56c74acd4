import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const BIN = resolve("dist/src/cli/main.cjs");
export const TRACES = resolve("traces");

/** A folder that lasts for one test, holding `files`. Values that are not text are saved as JSON. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sage-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return folder;
}

export function jsonLines(values) {
  return values.map((value) => `${typeof value === "string" ? value : JSON.stringify(value)}\n`).join("");
}

/** Runs the built command. `lines` is its standard output as JSON Lines. */
export function sage(args, options = {}) {
  return outcome(spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options }));
}

function outcome({ status, stdout, stderr }) {
  return {
    status,
    stdout,
    stderr,
    get lines() {
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
  };
}

/** As `sage`, for tests whose own process must go on serving while the command runs. */
export function sageAsync(args, options = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve(outcome({ status: error?.code ?? 0, stdout, stderr })),
    ).stdin.end();
  });
}
