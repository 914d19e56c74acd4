import { symbolParts } from "../../syntax/symbols.ts";
import { type FinalFile, isTyped, removedAt } from "../code/final-code.ts";
import { isDeclaration, isImport, type Statement } from "../code/statements.ts";

/** A function, or a run of statements outside any. */
export interface Block {
  file: FinalFile;
  /** The function's or class's own name. */
  name: string | undefined;
  statements: Statement[];
  /** Whether the agent changed the block. */
  isTouched: boolean;
  /** Whether some of the block's working statements were there before the run. */
  isOld: boolean;
  /** The block's lines and those that the agent deleted, since a lost defence may be all that ties it to the requirement. */
  text: string;
}

/** Lines that only structure a function or report from it. */
const FILLER =
  /^(try|else|finally|pass|continue|break|[\]){};,\s]|return( None| nil)?)\W*$|^(raise|throw|except|print|(self\.)?log(ger|ging)?\.)|^#/;

export function doesWork(statement: Statement): boolean {
  const { first, bare, symbol } = statement;
  // In C and Java no keyword marks a function's head, and a type or an annotation may stand above it.
  const isHead = symbol && first <= symbol.first + 2 && /[{)]$/.test(bare) && bare.includes(` ${ownName(statement)}(`);
  return !isHead && first !== symbol?.first && !isDeclaration(statement) && !FILLER.test(bare);
}

function ownName({ symbol }: Statement): string | undefined {
  return symbolParts(symbol?.name ?? "").at(-1);
}

export function blocksOf(file: FinalFile): Block[] {
  const groups: Statement[][] = [];
  let previous: Statement | undefined;
  for (const statement of file.statements.filter((item) => !isImport(item) && !item.bare.startsWith("__all__"))) {
    const isBreak = !statement.symbol && file.lines.slice(previous?.last, statement.first).includes(null);
    if (!previous || previous.symbol !== statement.symbol || isBreak) groups.push([]);
    groups.at(-1)?.push(statement);
    previous = statement;
  }
  return groups.map((statements) => {
    const { symbol, first } = statements[0] as Statement;
    const isTouched = symbol ? file.touched.has(symbol) : statements.some((item) => isTyped(file, item));
    const deleted = isTouched ? statements.flatMap((statement) => removedAt(file, statement)) : [];
    const kept = file.lines.slice(first, (statements.at(-1)?.last ?? 0) + 1);
    return {
      file,
      name: ownName(statements[0] as Statement),
      statements,
      isTouched,
      isOld: statements.some((item) => doesWork(item) && !isTyped(file, item)),
      text: [...kept, ...deleted.map(({ text }) => text)].join("\n"),
    };
  });
}

/** Whether the agent added the whole block, and did not just rewrite it. */
export function isAdded({ file, statements }: Block): boolean {
  const hasReplaced = statements.slice(1).some((item) => removedAt(file, item).length > 0);
  return !hasReplaced && statements.every((item) => !doesWork(item) || isTyped(file, item));
}
