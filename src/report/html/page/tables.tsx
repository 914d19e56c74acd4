import type { VNode } from "preact";
import type { TableView } from "../view.ts";
import { Fold, Scroller } from "./parts.tsx";

/** Shows the study's tables, as the other report formats give them. */
export function Tables({ tables, notes }: { tables: TableView[]; notes: string[] }): VNode {
  return (
    <section class="tables" aria-label="Tables">
      <h2>Tables, with intervals</h2>
      {[...new Set(tables.map(({ section }) => section))].map((section) => (
        <Fold key={section} label={section}>
          {() => tables.filter((table) => table.section === section).map((table, at) => <Table key={at} {...table} />)}
        </Fold>
      ))}
      <p class="key">{notes.join(" ")}</p>
    </section>
  );
}

function Table({ title, notes, columns, rows }: TableView): VNode {
  return (
    <Scroller>
      <table>
        <caption>
          {title}
          <small>{notes.join(" ")}</small>
        </caption>
        <thead>
          <tr>
            {columns.map((column, at) =>
              column ? (
                <th key={at} scope="col">
                  {column}
                </th>
              ) : (
                <td key={at} />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
