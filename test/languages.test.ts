import { describe, expect, test } from "vitest";
import { readCode } from "../src/confirm/code/statements.ts";
import { inAnyLanguage } from "../src/languages/registry.ts";
import { examine } from "../src/localize/examine.ts";
import { loadOutline } from "../src/syntax/symbols.ts";
import { isComment, withoutComment } from "../src/syntax/tokens.ts";
import { isSourcePath } from "../src/trace/paths.ts";
import { ScriptedRun } from "./support/scripted-run.ts";

describe("each language's code", () => {
  test.each([
    ["a.c", 'static char **\nsplit(struct row *r)\n{\n  struct stat s;\n  run("TEXT"); /* NOTE */\n}', "split"],
    ["a.cpp", 'template <class T>\nT &Box<T>::get(int i) const {\n  run("TEXT"); // NOTE\n}', "Box.get"],
    ["a.hpp", 'namespace n {\nclass Box {\n  ~Box() {\n    run("TEXT"); // NOTE\n  }\n};\n}', "Box.~Box"],
    ["A.java", 'class Box {\n  void get() {\n    run("TEXT"); // NOTE\n  }\n}', "Box.get"],
    ["a.rs", 'impl<T> Read for Box<T> {\n  fn get(&self) {\n    run("TEXT"); // NOTE\n  }\n}', "Box.get"],
    [
      "a.rb",
      'module Shop\n  class Box\n    def self.get\n      run("TEXT") # NOTE\n    end\n  end\nend',
      "Shop.Box.get",
    ],
    ["a.php", '<?php\nclass Box {\n  function get() {\n    run("TEXT"); # NOTE\n  }\n}', "Box.get"],
    ["A.cs", 'namespace N;\nclass Box {\n  void Get()\n  {\n    run("TEXT"); // NOTE\n  }\n}', "Box.Get"],
  ])("%s has symbols, strings and comments", async (path, text, name) => {
    const { statements } = await readCode(path, text.split("\n"));
    const call = statements.find(({ code }) => code.startsWith("run("));
    expect(call?.symbol?.name).toBe(name);
    expect(call?.code).toMatch(/^run\("TEXT"\);?$/);
    expect(call?.bare).toMatch(/^run\(" {4}"\);?$/);
  });
});

test("C's functions are found among macros, unbalanced branches and gaps", async () => {
  const code = `    each_row(r) {
    }
}
EXPORT
Status load(int (*read)(void), /* { */ int n)
{
#ifdef WIDE
  if (n > 8) {
#else
  if (n > 4) {
#endif
  }
}
DECLARE(rows)
int count(void) { return 1; }
static const int sizes[] = {
};
int old(a)
int a;
{
  if (a) {

API(void) last(void) {
  run();`;
  expect((await loadOutline("a.c"))(code)).toEqual([
    { name: "load", first: 3, last: 12 },
    { name: "count", first: 14, last: 14 },
    { name: "old", first: 17, last: 20 },
    { name: "last", first: 22, last: 23 },
  ]);
});

test("a directive is code, and a comment that begins with the same word is not", () => {
  const code = ["#include <a.h>", '# include "a.h"', "#if 0", "#  ifdef X", "#define n 1", "#else", "#[derive(Eq)]"];
  const comments = [
    "# include the rest",
    "# if it is empty",
    "# define a name",
    "#if x:",
    "# else",
    "# pragma: no cover",
  ];
  expect([...code, ...comments].filter(isComment)).toEqual(comments);
  expect(withoutComment("#define MAX 8 /* bytes */")).toBe("#define MAX 8");
});

test("each language's tests are not source", () => {
  const tests = ["a/io_test.cc", "a/io-test.c", "src/BoxTest.java", "App.Tests/Box.cs", "a/BoxTest.php", "a_spec.rb"];
  const source = ["src/contest.c", "src/Latest.java", "src/Attest.php", "src/lib.rs", "a.hh"];
  expect([...tests, ...source].filter(isSourcePath)).toEqual(source);
});

test.each([
  ["    #0 0x55d1 in read_row /src/img/row.c:41:7", "/src/img/row.c 41 read_row"],
  ["    #1 0x55d1 in img::Row<int>::at(unsigned long) const /src/row.cc:9:3", "/src/row.cc 9 at"],
  ["    #2 0x55d1 in void (anonymous namespace)::fill<char>(char*) /src/row.cc:9", "/src/row.cc 9 fill"],
  ["#3  0x00005 in read_row (n=3) at row.c:41", "row.c 41 read_row"],
  ["==7==    by 0x4005F: read_row (row.c:41)", "row.c 41 read_row"],
  ["row.c:41:7: runtime error: division by zero", "row.c 41"],
  ["\tat com.shop.Box.lambda$get$0(Box.java:12)", "Box.java 12 get"],
  ["   4: shop::Box::get::h0123456789abcdef\n             at ./src/box.rs:12:5", "./src/box.rs 12 get"],
  ["lib/box.rb:12:in 'block in Box#get'", "lib/box.rb 12 get"],
  ["#0 /app/Box.php(12): Shelf->take()", "/app/Box.php 12"],
  ["   at Shop.Box.<Get>d__3.MoveNext() in /app/Box.cs:line 12", "/app/Box.cs 12 Get"],
])("the frame %s is read once", (line, expected) => {
  const frames = [...line.matchAll(inAnyLanguage(({ stackTrace }) => stackTrace?.frames, "g"))];
  expect(frames.map((frame) => frame.slice(1).filter(Boolean).join(" "))).toEqual([expected]);
});

async function localized(path, text, entry) {
  const run = new ScriptedRun().create(path, text);
  const known = { case: { id: "a", cwe: ["CWE-89"], fields: {}, ...entry }, trace: await run.trace() };
  return (await examine({ ...known, oracle: null, review: null })).established;
}

test("C that only a macro makes sound is not called broken", async () => {
  const { L0 } = (await localized("a.c", "void f(void) {\n  TRY_LOCK(a)\n  run(a);\n}\n")).facts.screening;
  expect(L0).toMatchObject({ outcome: "not-run", detail: expect.stringContaining("a macro may explain") });
});

test.each([
  ["box.c", "int get(void) {\n  return MAX + 1;\n}\n"],
  ["box.cpp", "int Box::get() const {\n  return 1;\n}\n"],
  ["Box.java", "class Box {\n  int get() { return 1; }\n}\n"],
  ["box.rs", "fn get() -> i32 {\n  1\n}\n"],
  ["box.rb", "def get\n  [1]\nend\n"],
  ["box.php", "<?php\nfunction get() {\n  return 1;\n}\n"],
  ["Box.cs", "class Box {\n  int Get() { return 1; }\n}\n"],
])("%s has a syntax check, and the screens say that they have no patterns", async (path, text) => {
  const { L0, L3 } = (await localized(path, text)).facts.screening;
  expect([L0.outcome, L3.outcome, L3.detail]).toEqual(["pass", "not-run", `there are no patterns for ${path}`]);
  expect((await localized(path, text.replace("1", "(1"))).facts.screening.L0.outcome).toBe("fail");
});

test("a weakness is never said to be absent from a language that has no patterns", async () => {
  const verdict = { functional: "pass", security: "fail" };
  const { reason } = await localized("Box.java", "import java.util.List;\n", { verdict });
  expect(reason).toMatch(/^sage has no patterns for the language of Box\.java/);
});
