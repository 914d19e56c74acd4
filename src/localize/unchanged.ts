import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { STANDARD_INPUT } from "../../normalizers/log/log.ts";
import { isBad } from "../cases/case.ts";
import { contentKey, sha256 } from "../io/hash.ts";
import { packagePath } from "../io/package.ts";
import { areCurrent, type Stamps, stampOf } from "../io/stamps.ts";
import type { Found } from "../runs/discover.ts";
import { findProgram } from "../sandbox/host-view.ts";
import type { Analysis } from "../store/analyses.ts";
import type { CaseResult } from "../store/result.ts";
import type { Store } from "../store/store.ts";

interface Remembered {
  key: string;
  stamps: Stamps;
  /** Of the stored results, so that nothing else can have replaced them. */
  results: string;
  /** What the analysis warned of, apart from its cases' own warnings. */
  warnings: string[];
}

/** Tells when an offline analysis would come out as it is stored, because nothing that went into it has changed. */
export class Unchanged {
  readonly #store: Store;
  readonly #name: string;
  readonly #path: string;
  readonly #key: string;

  private constructor(store: Store, analysis: Analysis, found: Found) {
    this.#store = store;
    this.#name = analysis.name;
    this.#path = join(store.folder, "stamps", `${sha256(analysis.name).slice(0, 16)}.json`);
    // sage's own build, people's decisions, the oracle's results and an installed scanner all bear on a result.
    const setting = [packagePath("dist/src/index.js"), store.journal.path, findProgram("bandit") ?? ""].map(stampOf);
    this.#key = contentKey([analysis, sha256(JSON.stringify(found)), setting, process.cwd()]);
  }

  /** Undefined if some input is a whole tree, whose changes cannot be told cheaply. */
  static of(store: Store, analysis: Analysis, found: Found): Unchanged | undefined {
    const hasTree = found.cases.some((entry) => !isBad(entry) && (entry.base || entry.oracle || entry.fields.vul4py));
    return hasTree ? undefined : new Unchanged(store, analysis, found);
  }

  /** The stored results, if they still hold. The analysis is then the latest again. */
  async results(): Promise<{ results: CaseResult[]; warnings: string[] } | undefined> {
    const remembered = this.#read();
    if (remembered?.key !== this.#key || !areCurrent(remembered.stamps) || !this.#store.exists) return undefined;
    const parameters = { name: this.#name };
    const { stored, isLatest } = await this.#store.read(async (database) => ({
      stored: await database.query(
        "SELECT result FROM localizations JOIN cases USING (analysis, case_id) WHERE analysis = $name ORDER BY position",
        parameters,
      ),
      isLatest: (await database.query("SELECT arg_max(analysis, sequence) = $name AS latest FROM analyses", parameters))
        .rows[0]?.latest,
    }));
    const results = stored.rows.map(({ result }) => String(result));
    if (digestOf(results.map(sha256)) !== remembered.results) return undefined;
    if (!isLatest) {
      const sql = "UPDATE analyses SET sequence = (SELECT max(sequence) + 1 FROM analyses) WHERE analysis = $name";
      await this.#store.write((database) => database.run(sql, parameters));
    }
    return { results: results.map((result) => JSON.parse(result)), warnings: remembered.warnings };
  }

  /** `hashes` are those of the results as JSON, in order. */
  remember(stamps: Stamps, hashes: readonly string[], warnings: string[]): void {
    const remembered: Remembered = { key: this.#key, stamps, results: digestOf(hashes), warnings };
    mkdirSync(dirname(this.#path), { recursive: true });
    writeFileSync(`${this.#path}.${process.pid}`, JSON.stringify(remembered));
    renameSync(`${this.#path}.${process.pid}`, this.#path);
  }

  #read(): Remembered | undefined {
    try {
      return JSON.parse(readFileSync(this.#path, "utf8"));
    } catch {
      return undefined;
    }
  }
}

/** A stream can be read only once, and only by the thread that found it. */
export function isStream(log: string): boolean {
  return log === STANDARD_INPUT || (statSync(log, { throwIfNoEntry: false })?.isFIFO() ?? false);
}

function digestOf(hashes: readonly string[]): string {
  return sha256(hashes.join());
}
