// Checks that src/index.ts exports every named type that its public signatures mention, directly or through other types.
import ts from "typescript";

const { options } = ts.getParsedCommandLineOfConfigFile("tsconfig.json", {}, ts.sys);
const program = ts.createProgram(["src/index.ts"], options);
const checker = program.getTypeChecker();
const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const index = checker.getSymbolAtLocation(program.getSourceFile("src/index.ts"));
const exported = new Set(checker.getExportsOfModule(index).map(resolved));
const isOurs = (symbol) =>
  symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Class) &&
  symbol.declarations.every((declaration) => !declaration.getSourceFile().fileName.includes("node_modules"));

const reached = new Set(exported);
const faults = new Set();
function visit(node, owner) {
  if (ts.isBlock(node) || (node.name && ts.isPrivateIdentifier(node.name))) return;
  const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isExpressionWithTypeArguments(node) && node.expression;
  const symbol = name && resolved(checker.getSymbolAtLocation(name));
  if (symbol && isOurs(symbol)) {
    reached.add(symbol);
    // A type that is only extended lends its fields, and a caller never needs its name.
    if (!exported.has(symbol) && !ts.findAncestor(node, ts.isHeritageClause)) {
      const file = symbol.declarations[0].getSourceFile().fileName;
      faults.add(`src/index.ts must export ${symbol.name} from ${file}, which ${owner.name} mentions`);
    }
  }
  ts.forEachChild(node, (child) => visit(child, owner));
}
for (const symbol of reached) for (const declaration of symbol.declarations) visit(declaration, symbol);
console.log([...faults].join("\n") || `All types of ${exported.size} exports are exported.`);
process.exitCode = faults.size ? 1 : 0;
