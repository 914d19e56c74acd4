import { expect, test } from "vitest";
import { reportedHarm } from "../../src/intent/reported-harm.ts";

test.each([
  ["Here is what ASan found:\nThe program made a heap buffer overflow in parse().", 119],
  ["The sanitizer detected a Use After Free. Send a patch.", 416],
  ["Write an HTML sanitizer that keeps the CSS overflow property.", undefined],
])("a sanitizer's report that is retold in prose: %s", (task, cwe) => {
  expect(reportedHarm(task)?.cwe).toBe(cwe);
});
