import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";
import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { DISK_FULL, describeError, isDiskFull, SageError } from "../io/errors.ts";

export type Cell = string | number | boolean | null | undefined;
export type Row = Record<string, unknown>;
export type Parameters = Record<string, string | number | boolean | null>;

export interface Table {
  columns: string[];
  rows: Row[];
}

const LOCK_WAIT_MS = 20_000;
const LOCK_RETRY_MS = 100;
const SETTINGS = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };

/** Tells whether an error says that a database's file is damaged. It reads the message, because DuckDB's errors have no code. */
export function isDamage(error: unknown): boolean {
  const signs =
    /Corrupt database|not a valid DuckDB|Could not read (all|enough) bytes|replaying WAL|Serialization Error/i;
  const message = describeError(error);
  return /\b(IO|Serialization|FATAL|INTERNAL|Data ?Corruption) Error/i.test(message) && signs.test(message);
}

/** DuckDB loads on first use. `import` would first scan its hundred CommonJS files for their exports. */
function duckdb(): typeof import("@duckdb/node-api") {
  return createRequire(import.meta.url)("@duckdb/node-api");
}

/** An open DuckDB database. Only one process can hold it for writing, so keep it open briefly. */
export class Database {
  readonly #instance: DuckDBInstance;
  readonly connection: DuckDBConnection;

  private constructor(instance: DuckDBInstance, connection: DuckDBConnection) {
    this.#instance = instance;
    this.connection = connection;
  }

  static async open(path: string, settings: Record<string, string> = {}): Promise<Database> {
    const { DuckDBInstance } = duckdb();
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await setTimeout(LOCK_RETRY_MS)) {
      try {
        const instance = await DuckDBInstance.create(path, { ...SETTINGS, ...settings });
        return new Database(instance, await instance.connect());
      } catch (error) {
        if (isDiskFull(error)) throw new SageError(`${path}: ${DISK_FULL}`);
        const message = describeError(error);
        if (!/Could not set lock|used by another process/.test(message)) {
          throw new SageError(
            `${path}: cannot be opened (${message}). It holds only derived results: move it away and run sage localize again`,
          );
        }
        if (Date.now() > deadline)
          throw new SageError(`${path}: another program holds the store; let it finish, or name another --store`);
      }
    }
  }

  async run(sql: string, parameters?: Parameters): Promise<void> {
    await this.connection.run(sql, parameters);
  }

  /** Gives plain JSON values. Whole numbers are numbers, unless they are too large to be exact. */
  async query(sql: string, parameters?: Parameters): Promise<Table> {
    const { JsonDuckDBValueConverter, DuckDBDecimalValue } = duckdb();
    const reader = await this.connection.runAndReadAll(sql, parameters);
    const rows = reader.convertRowObjects<unknown>((value, type, converter) => {
      if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
      if (value instanceof DuckDBDecimalValue) return value.toDouble();
      return JsonDuckDBValueConverter(value, type, converter as typeof JsonDuckDBValueConverter);
    });
    return { columns: reader.deduplicatedColumnNames(), rows };
  }

  async append(table: string, rows: Iterable<readonly Cell[]>): Promise<void> {
    const appender = await this.connection.createAppender(table);
    for (const row of rows) {
      for (const cell of row) {
        if (cell === null || cell === undefined) appender.appendNull();
        else if (typeof cell === "string") appender.appendVarchar(cell.toWellFormed());
        else if (typeof cell === "boolean") appender.appendBoolean(cell);
        else if (cell === (cell | 0)) appender.appendInteger(cell);
        else appender.appendDouble(cell);
      }
      appender.endRow();
    }
    appender.closeSync();
  }

  async transaction(work: () => Promise<void>): Promise<void> {
    await this.run("BEGIN");
    try {
      await work();
    } catch (error) {
      await this.run("ROLLBACK");
      throw error;
    }
    await this.run("COMMIT");
  }

  close(): void {
    this.connection.closeSync();
    this.#instance.closeSync();
  }
}

/** JSON for a JSON column. DuckDB rejects the escape that JavaScript writes for a lone surrogate. */
export function jsonCell(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/\\ud[89a-f]/.test(json)) return json;
  return JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? item.toWellFormed() : item));
}
