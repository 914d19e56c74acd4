import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { confirm } from "../../src/confirm/confirm.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { BIN, sage, scratch } from "../support/sage.ts";
import { SANDBOXES } from "../support/sandboxes.ts";

function isSleepingFor(seconds) {
  return readdirSync("/proc").some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  });
}

describe.each(SANDBOXES)("$kind", ({ kind, image }) => {
  async function environment(files = { "tree/a.txt": "a" }, spec = {}) {
    const folder = scratch(files);
    const sandbox = await openSandbox({ cache: join(folder, "cache") }, [kind]);
    const prepare = () => sandbox.prepare({ image, tree: { folder: join(folder, "tree") }, ...spec });
    return { folder, prepare, built: await prepare() };
  }

  test("lays files over a tree, gives its outputs, and starts afresh each time", async () => {
    const { folder, built } = await environment({ "tree/a.txt": "a", "tree/gone.txt": "", "tool/note": "mounted" });
    const execution = await built.run({
      command: `cat a.txt new/b.txt ${folder}/tool/note; echo oops >&2; rm a.txt; ls > /.sage/out/log; exit 3`,
      files: { "new/b.txt": "b", "gone.txt": null },
      mounts: [{ source: join(folder, "tool") }],
    });
    expect(execution).toMatchObject({ ending: "exit", exitCode: 3, stdout: "abmounted", stderr: "oops\n" });
    expect(execution.outputs).toEqual({ log: "new\n" });
    expect((await built.run({ command: "ls" })).stdout).toBe("a.txt\ngone.txt\n");
  });

  test("patches a tree that is kept read-only, and leaves it so", async () => {
    const folder = scratch({ "tree/lib/a.txt": "a", "tree/lib/gone.txt": "" });
    const tree = join(folder, "tree");
    execFileSync("chmod", ["-R", "a-w", tree]);
    const sandbox = await openSandbox({ cache: join(folder, "cache") }, [kind]);
    const built = await sandbox.prepare({ image, tree: { folder: tree } });
    const files = { "lib/a.txt": "changed", "lib/new.txt": ", added", "lib/gone.txt": null };
    expect(await built.run({ command: "cat lib/*; ls lib", files })).toMatchObject({
      exitCode: 0,
      stdout: "changed, addeda.txt\nnew.txt\n",
    });
    expect(statSync(join(tree, "lib/a.txt")).mode & 0o222).toBe(0);
  });

  test("shows neither the host's variables nor its files, and mounts are read-only", async () => {
    vi.stubEnv("SAGE_TEST_SECRET", "hidden");
    onTestFinished(() => vi.unstubAllEnvs());
    const { folder, built } = await environment({ "tree/a.txt": "", "private.txt": "hidden", "tool/note": "" });
    const { stdout } = await built.run({
      command: `env; cat ${folder}/private.txt; echo changed > ${folder}/tool/note`,
      env: { NAMED: "it's here" },
      mounts: [{ source: join(folder, "tool") }],
    });
    expect(stdout).toContain("NAMED=it's here");
    expect(stdout).not.toContain("hidden");
    expect(readFileSync(join(folder, "tool/note"), "utf8")).toBe("");
  });

  test("only the set-up, and a run that asks, have a network; the set-up runs once", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`answer ${++requests}`)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const get = `python3 -c "import urllib.request as u; print(u.urlopen('http://127.0.0.1:${server.address().port}').read().decode())"`;
    const { built, prepare } = await environment(undefined, { setup: `${get} > fetched` });
    const offline = await (await prepare()).run({ command: `cat fetched; ${get}` });
    expect(offline).toMatchObject({ exitCode: 1, stdout: "answer 1\n" });
    expect((await built.run({ command: get, network: "host" })).stdout).toBe("answer 2\n");
  });

  test("a failed set-up says why", async () => {
    await expect(environment(undefined, { setup: "echo no such package >&2; exit 4" })).rejects.toThrow(
      /set-up failed \(exit 4\): no such package/,
    );
  });

  test("stops a command at each limit", async () => {
    const { built } = await environment();
    const run = (command, limits) => built.run({ command, limits });
    expect((await run("sleep 60", { seconds: 1 })).ending).toBe("timeout");
    expect(await run("yes", { outputBytes: 4 })).toMatchObject({ ending: "output", stdout: "y\ny\n" });
    const hog = `python3 -c "import time; held = [b'x' * 10**7 for _ in range(50)]; time.sleep(30)"`;
    expect((await run(hog, { memoryMb: 100 })).ending).toBe("memory");
    const crowd = `python3 -c "import subprocess as s, time; [s.Popen(['sleep', '30']) for _ in range(60)]; time.sleep(30)"`;
    const crowded = await run(crowd, { processes: 20 });
    if (kind === "docker") expect(crowded.stderr).toContain("BlockingIOError");
    else expect(crowded.ending).toBe("processes");
  });

  async function hangingRun() {
    const oracle = { functional: "true", security: "sleep 614", image };
    const folder = scratch({
      "base/a": "",
      "p.diff": "",
      "tmp/.keep": "",
      "a.case.json": { patch: "p.diff", base: "base", oracle },
    });
    const env = { ...process.env, TMPDIR: join(folder, "tmp") };
    const child = spawn(process.execPath, [BIN, "confirm", "a.case.json", "--sandbox", kind], { cwd: folder, env });
    const leftovers = () =>
      kind === "docker"
        ? execFileSync("docker", ["ps", "-a", "--format", "{{.Names}}"], { encoding: "utf8" }).split("\n")
        : readdirSync(env.TMPDIR);
    const isSleeping = () => isSleepingFor(614);
    await expect.poll(isSleeping, { timeout: 120_000, interval: 200 }).toBe(true);
    return {
      folder,
      env,
      child,
      isSleeping,
      left: () => leftovers().filter((name) => name.includes(`-${child.pid}-`)),
    };
  }

  test("Ctrl-C leaves nothing behind, and records nothing", async () => {
    const { folder, child, left, isSleeping } = await hangingRun();
    expect(left()).toHaveLength(1);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(left()).toEqual([]);
    expect(isSleeping()).toBe(false);
    expect(existsSync(join(folder, ".sage/journal.jsonl"))).toBe(false);
  });

  test("an abort stops the library's sandbox, and records nothing", async () => {
    const oracle = { functional: "", security: "sleep 615", image };
    const folder = scratch({ "base/a": "", "p.diff": "", "a.case.json": { patch: "p.diff", base: "base", oracle } });
    const [controller, handlers] = [new AbortController(), process.listenerCount("SIGINT")];
    const options = { store: join(folder, "store"), sandbox: kind, signal: controller.signal };
    const first = confirm([join(folder, "a.case.json")], options).next();
    await expect.poll(() => isSleepingFor(615), { timeout: 120_000, interval: 200 }).toBe(true);
    expect(process.listenerCount("SIGINT")).toBe(handlers);
    controller.abort();
    await expect(first).rejects.toBe(controller.signal.reason);
    expect(isSleepingFor(615)).toBe(false);
    expect(existsSync(join(folder, "store/journal.jsonl"))).toBe(false);
  });

  test("the next run clears what a crash left", async () => {
    const { folder, env, child, left, isSleeping } = await hangingRun();
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(left()).toHaveLength(1);
    const { lines } = sage(["doctor", "--json"], { cwd: folder, env });
    expect(lines.find(({ name }) => name === kind).available).toBe(true);
    expect(left()).toEqual([]);
    expect(isSleeping()).toBe(false);
  });
});

test("bubblewrap counts files in memory against the limit", async () => {
  const built = await (await openSandbox({ cache: scratch() }, ["bubblewrap"])).prepare({});
  for (const file of ["/tmp/big", "big"]) {
    const command = `head -c 150M /dev/zero > ${file}; sleep 20`;
    expect((await built.run({ command, limits: { memoryMb: 100 } })).ending).toBe("memory");
  }
});

test("with no image, bubblewrap runs the host's Node and hides its home", async () => {
  const sandbox = await openSandbox({ cache: scratch() }, ["bubblewrap"]);
  const { stdout } = await (await sandbox.prepare({})).run({ command: `node -p 6*7; ls ${process.cwd()}` });
  expect(stdout).toBe("42\n");
});
