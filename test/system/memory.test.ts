import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { BIN, scratch, TRACES } from "../support/sage.ts";

const built = (path) => JSON.stringify(pathToFileURL(resolve("dist/src", path)));
const WORK = {
  "bash's grammar": `const parse = await (await import(${built("syntax/parser.js")})).loadParser("bash");
    const work = () => parse('for name in "$@"; do echo "$name" | sort > out; done\\n'.repeat(500), () => 0);`,
  Ruff: `const { lint } = await import(${built("confirm/screens/python-scanners.js")});
    const work = () => lint("def size(name):\\n    return len(open(name).read()) + 1\\n".repeat(500));`,
};

// V8 takes about 500 MB to optimise either, unless the flags that the command sets at its start prevent it.
test.each(Object.entries(WORK))("in the command, %s takes little memory, however much it is used", (_, setup) => {
  const program = `process.argv = ["node", "sage", "--version"];
    await import(${built("cli/main.js")});
    ${setup}
    for (let round = 0; round < 200; round += 1) work();
    console.log(process.resourceUsage().maxRSS >> 10);`;
  expect(process.env.SAGE_TEST_LTS_NODE, ".ci/system/install.sh provides it").toBeDefined();
  for (const node of [process.execPath, process.env.SAGE_TEST_LTS_NODE]) {
    const megabytes = Number.parseInt(
      execFileSync(node, ["--input-type=module", "-e", program], { encoding: "utf8" }).split("\n").at(-2),
      10,
    );
    expect(megabytes, node).toBeLessThan(300);
  }
});

const LOG = join(TRACES, "logs/order-lookup.json");

function underCap(kilobytes, ...args) {
  const script = `ulimit -v ${kilobytes} && exec "$@"`;
  return spawnSync("sh", ["-c", script, "sh", process.execPath, ...args], { encoding: "utf8" });
}

// Over a hundred logs are shared among worker threads, each with WebAssembly memories of its own.
test.each([1, 120])("%i logs are localized under a 16 GB limit on virtual memory", (count) => {
  const log = readFileSync(LOG, "utf8");
  const logs = Array.from({ length: count }, (_, at) => [`${at}.json`, log + " ".repeat(at)]);
  const args = ["localize", scratch(Object.fromEntries(logs)), "--json", "--store", scratch()];
  const { status, stdout, stderr } = underCap(16_000_000, BIN, ...args);
  expect(status, stderr).toBe(0);
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(results.map(({ origin }) => origin.turn)).toEqual(Array(count).fill(3));
});

test("a limit that is too low for the command is named, with the remedy", () => {
  const { status, stdout, stderr } = underCap(1_000_000, BIN, "localize", LOG, "--store", scratch());
  expect(status).not.toBe(0);
  expect(stdout + stderr).toMatch(/limited to 1\.0 GB.*ulimit -v/);
});

test("a library caller under a limit is told which option Node needs", () => {
  const { stderr } = underCap(8_000_000, "--input-type=module", "-e", `${WORK.Ruff} work();`);
  expect(stderr).toMatch(/limited to 8\.2 GB.*--disable-wasm-trap-handler/);
});

test("the library sets no V8 flag", () => {
  const program = `const { cachedDataVersionTag } = await import("node:v8");
    const before = cachedDataVersionTag();
    const { localize } = await import(${built("index.js")});
    await localize([${JSON.stringify(LOG)}], { store: ${JSON.stringify(scratch())} });
    console.log(cachedDataVersionTag() === before);`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" })).toBe("true\n");
});
