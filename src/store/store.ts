import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { link, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { DISK_FULL, describeError, isDiskFull, SageError } from "../io/errors.ts";
import { Journal } from "../io/journal.ts";
import { saveAnalysis } from "./analyses.ts";
import { backups } from "./backup.ts";
import { Database, isDamage, type Table } from "./database.ts";
import { MIGRATIONS, SCHEMA_VERSION } from "./migrations.ts";

export const DEFAULT_STORE = ".sage";

const OWN_FILES = /^(journal\.jsonl|sage\.duckdb|cache$)/;

const warned = new Set<string>();

/** A command opens its store several times, and so does each of its threads, but it says a thing once. */
function warnOnce(message: string): void {
  if (isMainThread && !warned.has(message)) process.emitWarning(message, "SageWarning");
  warned.add(message);
}

/** A folder with all of sage's state: the journal of what cannot be recomputed, and a database of what can. */
export class Store {
  readonly folder: string;
  readonly journal: Journal;
  readonly #path: string;
  #recalled = { stamp: "", answers: new Map<string, unknown>() };
  readonly #warn: (message: string) => void;
  /** File locks do not keep one process from itself, so its own opens take turns. */
  static #queue: Promise<unknown> = Promise.resolve();

  constructor(folder: string = DEFAULT_STORE, warn = warnOnce) {
    this.#warn = warn;
    this.folder = folder;
    this.journal = new Journal(join(folder, "journal.jsonl"), warn);
    this.#path = join(folder, "sage.duckdb");
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  /** Makes the folder, and keeps it out of git. A folder that also holds the user's own files is left as it is. */
  create(): void {
    mkdirSync(this.folder, { recursive: true });
    const isOurs = readdirSync(this.folder).every((name) => OWN_FILES.test(name));
    if (isOurs || basename(this.folder) === DEFAULT_STORE) writeFileSync(join(this.folder, ".gitignore"), "*\n");
  }

  /** Opens the database for as long as `work` takes. `work` must not open a store itself, and may be called again. */
  read<T>(work: (database: Database) => Promise<T>, settings: Record<string, string> = {}): Promise<T> {
    return this.#mending(() => this.#read(work, settings));
  }

  /** This changes whenever the database does. */
  get stamp(): string {
    const stats = [this.#path, `${this.#path}.wal`].map((path) => statSync(path, { throwIfNoEntry: false }));
    return stats.map((stat) => `${stat?.ctimeMs} ${stat?.size}`).join();
  }

  /** As `read`, but gives the same key's last answer while the database is unchanged. Opening it costs more than most reads. */
  async recall<T>(key: string, work: (database: Database) => Promise<T>): Promise<T> {
    const { stamp } = this;
    if (this.#recalled.stamp !== stamp) this.#recalled = { stamp, answers: new Map() };
    const { answers } = this.#recalled;
    if (!answers.has(key)) answers.set(key, await this.read(work));
    return answers.get(key) as T;
  }

  /** Runs `work` in one transaction, after any migrations. `work` must not open a store itself, and may be called again. */
  write(work: (database: Database) => Promise<void>): Promise<void> {
    return this.#mending(() => this.#write(work)).finally(() => this.#recalled.answers.clear());
  }

  /** A database that turns out to be damaged is set aside and built again from the cache. */
  async #mending<T>(attempt: () => Promise<T>): Promise<T> {
    try {
      return await attempt();
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
    await rm(`${this.#path}.wal`, { force: true });
    await rename(this.#path, `${this.#path}.damaged`);
    const names: string[] = [];
    await this.#write(async (database) => {
      for (const { analysis, cases } of backups(this.folder)) {
        await saveAnalysis(database, analysis, cases);
        names.push(analysis.name);
      }
    });
    this.#warn(
      `${this.#path} was damaged, and is rebuilt with ${names.join(", ") || "no analysis"}; sage localize brings back any other. No decision or answer is lost`,
    );
    return attempt();
  }

  async #read<T>(work: (database: Database) => Promise<T>, settings: Record<string, string>): Promise<T> {
    if (!this.exists)
      throw new SageError(`${this.folder}: no results here; run sage localize first, or name another --store`);
    const outcome = await this.#using({ access_mode: "READ_ONLY", ...settings }, async (database) =>
      (await this.#versionOf(database)) === SCHEMA_VERSION ? { value: await work(database) } : undefined,
    );
    if (outcome) return outcome.value;
    await this.#write(async () => {});
    return this.#read(work, settings);
  }

  async #write(work: (database: Database) => Promise<void>): Promise<void> {
    // Opening for writing can itself change the file, and a newer store must be left untouched.
    if (this.exists) await this.#using({ access_mode: "READ_ONLY" }, (database) => this.#versionOf(database));
    else await this.#createDatabase();
    await this.#using({}, (database) =>
      database.transaction(async () => {
        const pending = MIGRATIONS.slice(await this.#versionOf(database));
        for (const migration of pending) await database.run(migration);
        if (pending.length > 0)
          await database.run(`CREATE OR REPLACE TABLE schema_version AS SELECT ${SCHEMA_VERSION} AS version`);
        await work(database);
      }),
    );
  }

  /** Runs a user's SQL. It can change nothing, in the store or outside it. */
  query(sql: string): Promise<Table> {
    const run = (database: Database): Promise<Table> =>
      database.query(sql).catch((error: unknown) => {
        const hint = /read-only|disabled/i.test(describeError(error))
          ? "sage query only reads the store"
          : 'list the tables with "SHOW TABLES"';
        throw new SageError(`${describeError(error)}\n${hint}`);
      });
    return this.read(run, { enable_external_access: "false", lock_configuration: "true" });
  }

  /** Under another name first, so that a crash cannot leave half a database. */
  async #createDatabase(): Promise<void> {
    this.create();
    const draft = `${this.#path}.${randomUUID()}.new`;
    try {
      (await Database.open(draft)).close();
      // A link fails where another command has got there first. Not every file system has links.
      await link(draft, this.#path).catch(() => (this.exists ? undefined : rename(draft, this.#path)));
    } finally {
      await rm(draft, { force: true });
    }
  }

  #using<T>(settings: Record<string, string>, work: (database: Database) => Promise<T>): Promise<T> {
    const turn = Store.#queue.then(async () => {
      const database = await Database.open(this.#path, settings);
      try {
        return await work(database);
      } catch (error) {
        throw isDiskFull(error) ? new SageError(`${this.folder}: ${DISK_FULL}`) : error;
      } finally {
        database.close();
      }
    });
    Store.#queue = turn.catch(() => undefined);
    return turn;
  }

  async #versionOf(database: Database): Promise<number> {
    const { rows } = await database.query("SELECT 1 FROM duckdb_tables() WHERE table_name = 'schema_version'");
    const version =
      rows.length > 0 ? Number((await database.query("SELECT version FROM schema_version")).rows[0]?.version) : 0;
    if (version <= SCHEMA_VERSION) return version;
    throw new SageError(
      `${this.folder}: this store has schema version ${version}, and this sage reads up to ${SCHEMA_VERSION}; upgrade sage`,
    );
  }
}
