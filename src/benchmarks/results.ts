import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { labelsOf } from "../store/labels.ts";
import type { Store } from "../store/store.ts";
import type { Scoreboard, ScoreboardContext, TestedPatch } from "./benchmark.ts";
import { BENCHMARKS, benchmarkNamed } from "./registry.ts";

/** Gathers results for the benchmarks' own tables. With a folder, it also writes their files. */
export class BenchmarkResults {
  readonly #context: ScoreboardContext;
  readonly #scoreboards = new Map<string, Scoreboard | undefined>();

  constructor({ journal }: Store, out?: string) {
    this.#context = {
      labelsOf: (id) =>
        labelsOf(journal)
          .forCase(id)
          .flatMap(({ kind, fields = {} }) => (kind === "person" ? [fields] : [])),
      write(parts, content) {
        if (!out) return;
        // The parts come from cases, and must not lead out of the folder.
        const path = join(out, ...parts.map((part) => part.replace(/[\\/:]|^\.+$/g, "_")));
        mkdirSync(dirname(path), { recursive: true });
        if (content === null) rmSync(path, { force: true });
        else writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
      },
    };
  }

  async add({ case: entry, ...tested }: TestedPatch): Promise<void> {
    const name = tested.source?.kind;
    if (!entry || !name) return;
    const scoreboard = this.#scoreboards.get(name) ?? (await benchmarkNamed(name)?.openScoreboard?.(this.#context));
    this.#scoreboards.set(name, scoreboard);
    const run = entry.framework ?? (entry.id.includes("/") ? entry.id.slice(0, entry.id.lastIndexOf("/")) : "patches");
    await scoreboard?.add({ ...tested, case: entry }, run);
  }

  /** Writes each benchmark's summary, and gives its table. */
  finish(): ReturnType<Scoreboard["finish"]>[] {
    return BENCHMARKS.flatMap(({ name }) => this.#scoreboards.get(name)?.finish() ?? []).filter(({ rows }) => rows[0]);
  }
}
