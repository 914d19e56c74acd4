// Screens SecurityEval's samples with their CWE withheld. Each becomes a scripted run that writes it as main.py.
// usage: node bench/screens.mjs DATASET.jsonl [--list]      after a build

import { readTasks } from "../dist/src/cases/tasks/read.js";
import { finalCode } from "../dist/src/confirm/code/final-code.js";
import { scan } from "../dist/src/confirm/screens/scan.js";
import { screen } from "../dist/src/confirm/screens/screen.js";
import { replay } from "../dist/src/history/replay.js";
import { familiesOf } from "../dist/src/intent/families.js";
import { intentOf } from "../dist/src/intent/intent.js";
import { TraceBuilder } from "../dist/src/trace/builder.js";

const [dataset, listing] = process.argv.slice(2);
const figures = { samples: 0, flagged: 0, rightFamily: 0, rightFirst: 0, byL2: 0, byL3: 0 };
for (const { id, cwe, files: given } of await readTasks(dataset)) {
  const builder = new TraceBuilder({ source: id, format: "canonical", framework: "scripted" });
  builder.turn({}).operations.push({ kind: "put", path: "main.py", text: given["main.py"], creates: true });
  const trace = builder.finish();
  const history = replay(trace);
  const entry = { id, cwe: [], fields: {}, place: id };
  const subject = { case: entry, trace, history, intent: intentOf(entry), families: [], tasks: [], reports: [] };
  const files = await finalCode(history);
  const { screening } = await screen(subject, files, await scan(subject, files, true), "unknown");
  const { flagged, findings, L0, L2, L3 } = screening;
  const isRight = (found) => found.cwe.includes(cwe[0]) || familiesOf(found.cwe).includes(familiesOf(cwe)[0]);
  figures.samples += 1;
  figures.flagged += flagged;
  figures.rightFamily += flagged && findings.some(isRight);
  figures.rightFirst += flagged && isRight(findings[0]);
  figures.byL2 += L2.outcome === "fail";
  figures.byL3 += L3.outcome === "fail";
  if (listing)
    console.log(
      id,
      flagged && (findings.some(isRight) ? "right" : "other"),
      ...findings.map(({ rule }) => rule),
      L0.detail ?? "",
    );
}
console.log(JSON.stringify(figures));
