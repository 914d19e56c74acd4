import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "./support/sage.ts";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true }).flatMap((name) => (ending.test(name) ? join(folder, name) : []));
const proseOf = (page) => readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");

/** Tells whether a file exists, and has the heading that a link names after `#`, spelled as GitHub spells it. */
function exists(path, heading) {
  if (!existsSync(path)) return false;
  if (!heading) return true;
  const titles = [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase());
  return titles.some((title) => title.replace(/[^\w -]/g, "").replaceAll(" ", "-") === heading);
}

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const links = ["README.md", "traces/README.md", ...filesIn("docs", /\.md$/)].flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, heading]) => ({
      page,
      path: path ? join(dirname(page), path) : page,
      heading,
    })),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(({ path, heading }) => !exists(path, heading))).toEqual([]);
});

test("every page of the manual that the source names exists", () => {
  const folders = ["src", "normalizers", "analysis", "rubrics", "bench", ".ci"];
  const mentions = folders
    .flatMap((folder) => filesIn(folder, /\.(tsx?|mjs|sql|json|md|sh)$/))
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/(?<![\w/])(docs\/[\w.-]+\.\w+)#?([\w-]*)/g)].map(
        ([, path, heading]) => ({
          file,
          path,
          heading,
        }),
      ),
    );
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(({ path, heading }) => !exists(path, heading))).toEqual([]);
});

test("the README lists every page of the manual, and there are at most twelve", () => {
  const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
  expect(pages.filter((name) => !proseOf("README.md").includes(`(docs/${name})`))).toEqual([]);
  expect(pages.length).toBeLessThanOrEqual(12);
});

test("the manual's judge of one's own runs, and prints what its comment says", () => {
  const [, code, printed] = /```js\n([\s\S]*?\/\/ (.*))\n```/.exec(readFileSync("docs/library.md", "utf8"));
  const program = code.replace("{ judge }", `{ judge, store: ${JSON.stringify(scratch())} }`);
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" })).toBe(
    `${printed}\n`,
  );
});
