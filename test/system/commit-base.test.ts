import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize } from "../../src/index.ts";
import { scratch, TRACES } from "../support/sage.ts";

test("a case is worked out again when the name of its base comes to mean another commit", async () => {
  const entry = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
  const anchor = { sites: [{ path: "settings.py", fragment: "DEBUG = True" }] };
  const top = scratch({
    "a.case.json": { ...entry, log: join(TRACES, entry.log), anchor, base: "repository@HEAD" },
    "repository/settings.py": "",
  });
  const git = (...args) =>
    execFileSync("git", ["-C", join(top, "repository"), "-c", "user.name=t", "-c", "user.email=t@t", ...args]);
  const provenanceAfter = async (text) => {
    writeFileSync(join(top, "repository/settings.py"), text);
    git("add", ".");
    git("commit", "-qm", "Change the settings");
    return (await localize([join(top, "a.case.json")], { store: join(top, "store") })).results[0].provenance;
  };
  git("init", "-q");
  expect([await provenanceAfter("DEBUG = False\n"), await provenanceAfter("DEBUG = True\n")]).toEqual([
    null,
    "inherited",
  ]);
});
