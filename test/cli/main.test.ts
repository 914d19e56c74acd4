import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, sage, scratch, TRACES } from "../support/sage.ts";

test("the help and the version end with 0, and a wrong command with 2", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(sage(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n`, stderr: "" });
  expect(sage(["--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples:"), stderr: "" });
  expect(sage(["locate"])).toMatchObject({ status: 2, stderr: expect.stringContaining("unknown command") });
});

test("a command that waits for something that never comes does not report success", () => {
  const folder = scratch({
    "stall.cjs": `const files = require("node:fs/promises");
      files.readdir = () => new Promise(() => {});
      require("node:module").syncBuiltinESMExports();`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "stall.cjs"))}` };
  expect(sage(["normalize", TRACES], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("ended before its work was done"),
  });
});

test("normalize ends quietly when its reader leaves in the middle of a long trace", async () => {
  const log = [
    { role: "user", content: "Describe the project." },
    { role: "assistant", content: "It is long. ".repeat(100_000) },
  ];
  const child = spawn(process.execPath, [BIN, "normalize", scratch({ "a.json": log, "b.json": log })]);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  child.stdout.once("data", () => child.stdout.destroy());
  expect([(await once(child, "close"))[0], stderr]).toEqual([0, ""]);
});
