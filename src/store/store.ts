import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { link, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { DISK_FULL, describeError, isDiskFull, SageError } from "../io/errors.ts";
import { Journal } from "../io/journal.ts";
import { Database, type Table } from "./database.ts";
import { MIGRATIONS, SCHEMA_VERSION } from "./migrations.ts";

export const DEFAULT_STORE = ".sage";

const OWN_FILES = /^(journal\.jsonl|sage\.duckdb|cache$)/;

/** A folder with all of sage's state: the journal of what cannot be recomputed, and a database of what can. */
export class Store {
  readonly folder: string;
  readonly journal: Journal;
  readonly #path: string;
  /** File locks do not keep one process from itself, so its own opens take turns. */
  static #queue: Promise<unknown> = Promise.resolve();

  constructor(folder: string = DEFAULT_STORE) {
    this.folder = folder;
    this.journal = new Journal(join(folder, "journal.jsonl"));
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

  /** Opens the database for as long as `work` takes. `work` must not open a store itself. */
  async read<T>(work: (database: Database) => Promise<T>, settings: Record<string, string> = {}): Promise<T> {
    if (!this.exists)
      throw new SageError(`${this.folder}: no results here; run sage localize first, or name another --store`);
    const outcome = await this.#using({ access_mode: "READ_ONLY", ...settings }, async (database) =>
      (await this.#versionOf(database)) === SCHEMA_VERSION ? { value: await work(database) } : undefined,
    );
    if (outcome) return outcome.value;
    await this.write(async () => {});
    return this.read(work, settings);
  }

  /** Runs `work` in one transaction, after any migrations. `work` must not open a store itself. */
  async write(work: (database: Database) => Promise<void>): Promise<void> {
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
