// Compiles the package into dist/. Types are checked by `npm run lint`, which keeps installs and test runs quick.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const PAGE = join("src", "report", "html", "page");
const FOR_NODE = { bundle: true, packages: "external", format: "esm", platform: "node", target: "node20" };
const { resolve } = createRequire(import.meta.url);

/** Leaves imports of these kinds as imports of the compiled file. */
const keepImports = (...kinds) => ({
  name: "keep-imports",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path }) =>
      kinds.includes(kind) ? { path: path.replace(/^(\..*)\.ts$/, "$1.js"), external: true } : undefined,
    ),
});

/** The licences of the packages whose code a build has copied. */
function licencesOf({ metafile }) {
  const inputs = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.entries(inputs));
  const folders = inputs.flatMap(([path, { bytesInOutput }]) =>
    bytesInOutput > 0 ? (/^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []) : [],
  );
  const licences = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, file), "utf8").trim()}`;
  });
  return licences.join("\n\n---\n\n");
}

const sources = ["src", "normalizers"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".ts"));

rmSync("dist", { recursive: true, force: true });
// dist/ mirrors the source, so that heavy modules still load late.
await build({
  ...FOR_NODE,
  entryPoints: sources.filter((path) => !path.endsWith(".d.ts") && !path.startsWith(PAGE)),
  outdir: "dist",
  outbase: ".",
  plugins: [keepImports("import-statement", "dynamic-import")],
});
// The commands and their threads are bundled, because Node takes most of a second to load a thousand small modules.
// What is imported late stays in files of its own. Of the packages, only TypeBox has enough modules to be worth copying.
const commands = await build({
  ...FOR_NODE,
  entryPoints: sources.filter((path) => /^src.(cli.(commands[\\/]|boundary|restart)|localize.thread)/.test(path)),
  outdir: "dist",
  outbase: ".",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  alias: { typebox: fileURLToPath(import.meta.resolve("typebox")) },
  metafile: true,
});
writeFileSync("dist/chunks/LICENSES", licencesOf(commands));
// The command starts as one CommonJS file, which spares `--help` the start of Node's module loader.
await build({
  ...FOR_NODE,
  entryPoints: [join("src", "cli", "main.ts")],
  outfile: "dist/src/cli/main.cjs",
  format: "cjs",
  define: { "import.meta.url": "__filename" },
  plugins: [keepImports("dynamic-import")],
});
// The cache of results is kept for each build, so that a new version never gives an old one's answer.
const hash = createHash("sha256");
for (const path of ["package.json", ...sources.sort()]) hash.update(readFileSync(path));
writeFileSync("dist/build-id", hash.digest("hex"));
// An earlier `npm link` points at main.js.
for (const name of ["main.cjs", "main.js"]) chmodSync(join("dist/src/cli", name), 0o755);

// The page is one script and one style sheet, which every report carries inside it, and so with their licences.
const page = await build({
  entryPoints: [join(PAGE, "page.tsx")],
  outdir: "dist/page",
  bundle: true,
  minify: true,
  target: ["chrome111", "firefox121", "safari16.4"],
  legalComments: "none",
  metafile: true,
});
const notice = `/* This page includes the following packages.\n\n${licencesOf(page).replaceAll("*/", "* /")}\n*/\n`;
// A browser reads every line ending as a line feed before it checks the script against the page's policy.
writeFileSync("dist/page/page.js", notice.replaceAll("\r", ""), { flag: "a" });

// Declarations take ten times as long as all the rest, and tests need none. `npm run build` and packing write them.
if (process.env.npm_lifecycle_event === "build")
  execFileSync(process.execPath, [resolve("typescript/bin/tsc"), "--noCheck", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });

// The grammar package is 22 MB, so it is a build dependency only. Compressed, the grammars take a tenth of that.
const grammars = dirname(resolve("@vscode/tree-sitter-wasm/package.json"));
mkdirSync("dist/grammars");
copyFileSync(join(grammars, "LICENSE"), "dist/grammars/LICENSE");
const { LANGUAGES } = await import("../dist/src/languages/registry.js");
for (const name of new Set(LANGUAGES.flatMap((language) => Object.values(language.grammars)))) {
  const grammar = readFileSync(join(grammars, `wasm/tree-sitter-${name}.wasm`));
  writeFileSync(`dist/grammars/${name}.wasm.gz`, gzipSync(grammar, { level: 3 }));
}
