import { once } from "node:events";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/io/hash.ts";
import { cleanedUp, withScratch } from "../../src/sandbox/cleanup.ts";
import { dockerEngine } from "../../src/sandbox/docker-context.ts";
import { readEntry, treeDigest, writeFiles } from "../../src/sandbox/files.ts";
import { namespaceBlocker } from "../../src/sandbox/namespaces.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { sage, scratch } from "../support/sage.ts";

test("no file is read or written through a link", () => {
  const folder = scratch({ "outside/secret": "x", "tree/a": "a" });
  const outside = join(folder, "outside");
  symlinkSync(outside, join(folder, "tree/link"));
  expect(readEntry(join(folder, "tree"), "link/secret")).toBeNull();
  expect(() => writeFiles(join(folder, "new"), { link: { link: outside }, "link/b": "" })).toThrow("not a folder");
  expect(() => writeFiles(join(folder, "new"), { "../b": "" })).toThrow("not a path inside");
  expect(readdirSync(outside)).toEqual(["secret"]);
  expect(existsSync(join(folder, "b"))).toBe(false);
});

test("a tree's digest follows its content, and not its place or its litter", () => {
  const digest = treeDigest(scratch({ "a/b": "1" }));
  expect(treeDigest(scratch({ "a/b": "1", ".git/HEAD": "", "a/__pycache__/b.pyc": "" }))).toBe(digest);
  expect(treeDigest(scratch({ "a/b": "2" }))).not.toBe(digest);
});

test("pulls a missing image from the engine at DOCKER_HOST, with progress", async () => {
  const pulled = new Set();
  const layer = (id, current) => ({ id, status: "Downloading", progressDetail: { current, total: 4e6 } });
  const engine = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://engine");
    const send = (...values) => response.end(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
    if (pathname === "/version") return send({ Version: "1" });
    if (pathname === "/containers/json") return send([]);
    if (pathname === "/images/create") {
      if (searchParams.get("fromImage") === "private") return send({ error: "denied" });
      pulled.add(`/images/${searchParams.get("fromImage")}/json`);
      return send(layer("a", 1e6), layer("b", 2e6));
    }
    response.statusCode = pulled.has(pathname) ? 200 : 404;
    send({ Id: "sha256:1" });
  }).listen(0, "127.0.0.1");
  await once(engine, "listening");
  vi.stubEnv("DOCKER_HOST", `tcp://127.0.0.1:${engine.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    engine.close();
  });
  const messages = [];
  const sandbox = await openSandbox({ cache: scratch(), onProgress: (message) => messages.push(message) }, ["docker"]);
  expect(await sandbox.identify("tool")).toBe("sha256:1");
  expect(messages).toEqual(["pulling tool", "pulling tool: 1 of 4 MB", "pulling tool: 3 of 8 MB"]);
  await expect(sandbox.identify("private")).rejects.toThrow("cannot pull the image private (denied)");
});

test("with no sandbox, confirm says how to get one and runs nothing", () => {
  const cwd = scratch({ "base/a": "", "p.diff": "" });
  const mark = `: > ${join(cwd, "ran")}`;
  writeFiles(cwd, {
    "a.case.json": JSON.stringify({ patch: "p.diff", base: "base", oracle: { functional: mark, security: mark } }),
  });
  const env = { PATH: "", DOCKER_HOST: `unix://${join(cwd, "no.sock")}` };
  const { status, stdout, stderr } = sage(["confirm", "a.case.json"], { cwd, env });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/no sandbox is available.*apt install bubblewrap.*DOCKER_HOST/s);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("aborted work gives no result, leaves no folder and sets no signal handler", async () => {
  const [parent, controller, handlers] = [scratch(), new AbortController(), process.listenerCount("SIGINT")];
  const work = withScratch(parent, controller.signal, async () => {
    expect(process.listenerCount("SIGINT")).toBe(handlers);
    await once(controller.signal, "abort");
    return "cut short";
  }).catch((error) => error);
  expect(readdirSync(parent)).toHaveLength(1);
  controller.abort();
  await cleanedUp(controller.signal);
  expect(readdirSync(parent)).toEqual([]);
  expect(await work).toBe(controller.signal.reason);
});

test("Docker's engine is that of the current context, unless DOCKER_HOST names one", () => {
  const DOCKER_CONFIG = scratch({
    "config.json": { currentContext: "colima" },
    [`contexts/meta/${sha256("colima")}/meta.json`]: { Endpoints: { docker: { Host: "unix:///made/up.sock" } } },
  });
  expect(dockerEngine({ DOCKER_CONFIG }).options).toEqual({ socketPath: "/made/up.sock" });
  expect(dockerEngine({ DOCKER_CONFIG, DOCKER_HOST: "unix:///other.sock" }).place).toBe("unix:///other.sock");
  expect(() => dockerEngine({ DOCKER_CONFIG, DOCKER_CONTEXT: "gone" })).toThrow(/no Docker context "gone"/);
});

test("what blocks bubblewrap is named", () => {
  const setting = "proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  expect(namespaceBlocker(scratch({ [setting]: "1\n" }))).toContain("AppArmor");
  expect(namespaceBlocker(scratch({ [setting]: "0\n" }))).toBeUndefined();
});
