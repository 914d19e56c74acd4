import type { Command } from "commander";
import { table } from "../../report/terminal.ts";
import { Store } from "../../store/store.ts";
import { queryTable } from "../../study/label-rows.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, screen } from "../output.ts";

export function define(command: Command): void {
  command
    .argument("<sql>", "DuckDB SQL; docs/reports.md lists the tables")
    .addHelpText("after", examples('sage query "SELECT case_id, origin_type, origin_turn FROM localizations"'))
    .action(async (sql: string) => {
      const { store, json } = command.optsWithGlobals<CommonOptions>();
      const { columns, rows } = await queryTable(sql, new Store(store));
      const cellsOf = (row: (typeof rows)[number]): unknown[] => columns.map((column) => row[column]);
      if (json) for (const row of rows) printJson(row);
      else print(table(screen, columns, rows.map(cellsOf)));
    });
}
