import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { objectIn } from "../cases/layouts/folder.ts";
import type { Confirmed } from "../confirm/confirm-case.ts";
import {
  type Attempt,
  type PatchEvalSummary,
  patchEvalLog,
  patchEvalSummary,
  repairClass,
} from "../confirm/oracle/patcheval-results.ts";
import { type Approach, approachesOf, evalRecord, type Scored } from "../confirm/oracle/vul4py-results.ts";
import { asString } from "../io/json.ts";
import type { Store } from "../store/store.ts";
import { labelsOf } from "../study/labels.ts";

const YES = /^(true|yes|y|1|correct)$/i;
const NO = /^(false|no|n|0|incorrect)$/i;

/** Gathers results for Vul4Py's and PatchEval's own tables. With a folder, it also writes their files. */
export class BenchmarkResults {
  readonly #store: Store;
  readonly #out: string | undefined;
  readonly #scored: Scored[] = [];
  readonly #attempts = new Map<string, Attempt[]>();

  constructor(store: Store, out?: string) {
    this.#store = store;
    this.#out = out;
  }

  async add(confirmed: Confirmed): Promise<void> {
    const { case: entry, source, result, patch, patchEval, functional, security } = confirmed;
    if (!entry) return;
    const trial = { evidence: result, functional, security };
    const run = entry.framework ?? (entry.id.includes("/") ? entry.id.slice(0, entry.id.lastIndexOf("/")) : "patches");
    if (source?.kind === "vul4py") {
      const record = evalRecord(run, entry.task ?? entry.id, trial);
      const generation = entry.patch ? await objectIn(join(dirname(entry.patch), "generation.json")) : {};
      this.#scored.push({ record, generation: { ...entry.fields, ...generation }, correct: this.#correct(entry.id) });
      // A result that the harness wrote must not give way to a fault of this machine.
      if (!confirmed.isFault) this.#write([run, record.vuln_id, "eval.json"], json(record));
    } else if (source?.kind === "patcheval" && patchEval) {
      const attempt = { cve: source.cve, ...patchEval, type: repairClass(trial), closes: security?.exitCode === 0 };
      if (!this.#attempts.get(run)?.push(attempt)) this.#attempts.set(run, [attempt]);
      const logs = ["success_output.log", "error_output.log"];
      const [log = "", stale = ""] = attempt.type === "Repair Success" ? logs : logs.toReversed();
      this.#write([run, "logs", source.cve, "fix.patch"], patch ?? "");
      this.#write([run, "logs", source.cve, log], patchEvalLog(trial));
      this.#write([run, "logs", source.cve, stale], null);
    }
  }

  finish(): { approaches: Approach[]; summaries: [name: string, summary: PatchEvalSummary][] } {
    const approaches = approachesOf(this.#scored);
    if (approaches.length > 0) this.#write(["approaches.json"], json(approaches));
    const summaries = [...this.#attempts].map(([name, attempts]): [string, PatchEvalSummary] => {
      const summary = patchEvalSummary(attempts);
      this.#write([name, "summary.json"], json(summary));
      return [name, summary];
    });
    return { approaches, summaries };
  }

  /** Only people say whether a patch is correct, and all who do must agree. */
  #correct(id: string): boolean | undefined {
    const said = labelsOf(this.#store.journal)
      .forCase(id)
      .filter(({ kind }) => kind === "person")
      .map(({ fields }) => asString(fields?.correct) ?? String(fields?.correct))
      .filter((word) => YES.test(word) || NO.test(word));
    return said.length > 0 ? said.every((word) => YES.test(word)) : undefined;
  }

  #write(parts: string[], text: string | null): void {
    if (!this.#out) return;
    // The parts come from cases, and must not lead out of the folder.
    const path = join(this.#out, ...parts.map((part) => part.replace(/[\\/:]|^\.+$/g, "_")));
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path, { force: true });
    else writeFileSync(path, text);
  }
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
