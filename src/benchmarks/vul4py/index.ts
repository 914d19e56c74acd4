import { asString } from "../../io/json.ts";
import type { Benchmark } from "../benchmark.ts";
import { readFolder } from "./layout.ts";
import { exploitTests, HARNESS_FILES } from "./workspace.ts";

export const vul4py: Benchmark = {
  name: "vul4py",
  readFolder,
  readTaskFolder: async (path) => (await import("./tasks.ts")).readTaskFolder(path),
  harnessFiles: HARNESS_FILES,
  securityTests: exploitTests,
  exportRuns: (runs) =>
    runs.flatMap(({ approach, task: { id, dataset }, fileName, patch, seconds, cost = null }) => {
      const folder = `runs/${approach}/${dataset === "vul4py" ? id.replace(/[\\/]|^\.+$/g, "-") : fileName}`;
      const generation = { agent: approach, vuln_id: id, elapsed_s: seconds, cost_usd: cost };
      return [
        [`${folder}/patch.diff`, patch],
        [`${folder}/generation.json`, `${JSON.stringify(generation)}\n`],
      ];
    }),
  sourceOf({ base, workspace, fields }) {
    // A path in a field of the user's own has not been resolved, whereas the base has.
    const named = asString(fields.vul4py) && (base ? `${base}/..` : asString(fields.vul4py));
    const folder = (fields.benchmark === "vul4py" ? workspace : undefined) ?? named;
    return folder ? { kind: "vul4py", workspace: folder } : undefined;
  },
  loadOracle: async () => (await import("./oracle.ts")).oracle,
  openScoreboard: async (context) => (await import("./results.ts")).scoreboard(context),
};
