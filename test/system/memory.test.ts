import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";

const built = (path) => JSON.stringify(pathToFileURL(resolve("dist/src", path)));
const WORK = {
  "bash's grammar": `const parse = await (await import(${built("syntax/parser.js")})).loadParser("bash");
    const work = () => parse('for name in "$@"; do echo "$name" | sort > out; done\\n'.repeat(500), () => 0);`,
  Ruff: `const { lint } = await import(${built("confirm/screens/python-scanners.js")});
    const work = () => lint("def size(name):\\n    return len(open(name).read()) + 1\\n".repeat(500));`,
};

// V8 takes about 500 MB to optimise either, and how to stop it differs between its versions.
test.each(Object.entries(WORK))("%s takes little memory, however much it is used", (_, setup) => {
  const program = `${setup}
    for (let round = 0; round < 200; round += 1) work();
    console.log(process.resourceUsage().maxRSS >> 10);`;
  expect(process.env.SAGE_TEST_LTS_NODE, ".ci/system/install.sh provides it").toBeDefined();
  for (const node of [process.execPath, process.env.SAGE_TEST_LTS_NODE]) {
    const megabytes = Number.parseInt(
      execFileSync(node, ["--input-type=module", "-e", program], { encoding: "utf8" }),
      10,
    );
    expect(megabytes, node).toBeLessThan(300);
  }
});
