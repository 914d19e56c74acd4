import type { Site } from "../cases/anchor.ts";
import type { Case } from "../cases/case.ts";
import { writeAtTurn } from "../history/history.ts";
import { ancestry } from "../history/line.ts";
import { familiesOf } from "../intent/families.ts";
import type { Judgment } from "../judge/judgment.ts";
import type { Cache } from "../localize/cache.ts";
import { conclude } from "../localize/conclude.ts";
import { examine, withTaskInduced } from "../localize/examine.ts";
import { traceKey } from "../localize/key.ts";
import type { Method } from "../localize/method.ts";
import { score } from "../localize/score.ts";
import type { Deficiency } from "../origin/deficiency.ts";
import type { Conclusion } from "../store/rows.ts";
import { innermostSymbol, loadOutline } from "../syntax/symbols.ts";
import { orderIn, type Request } from "./request.ts";
import type { Writer } from "./writers.ts";

/** Localizes a flaw in the part of a run that served one request. That request stands for the task. */
export async function localizeWrite(
  writer: Writer,
  request: Request,
  given: Pick<Case, "id" | "cwe" | "requirement">,
  method: Method,
  cache: Cache,
): Promise<Conclusion & { definition: Case }> {
  const { run, write } = writer;
  const { site, last } = await siteOf(writer, request);
  const definition: Case = { ...run.case, ...given, anchor: { basis: "given", category: null, sites: [site] } };
  const whole = { ...run.trace, task: request.text };
  const trace = { ...whole, turns: whole.turns.slice(0, last), finalPatch: undefined };
  const examined = await examine({ ...run, case: definition, trace, oracle: null, review: null });
  const { intent, history } = examined;

  // Git has shown that this write brought in the flaw, which one log alone often cannot tell.
  const own = history.writes.find(
    ({ turn, call, path }) => turn === write.turn && call === write.call && path === write.path,
  );
  const deficiency: Deficiency | undefined = own &&
    examined.deficiency && {
      ...examined.deficiency,
      sites: [
        {
          ...examined.deficiency.sites[0],
          provenance: "introduced",
          write: own,
          writes: [own],
          attempts: examined.deficiency.sites[0].attempts.filter(({ turn }) => turn >= request.first),
        },
      ],
      windowEnd: write.turn,
    };

  // The judge reads the request as a run of its own, so its turns are numbered from 1.
  const skipped = request.first - 1;
  const turns = whole.turns.slice(skipped, request.last).map((turn, at) => ({ ...turn, index: at + 1 }));
  const part = { ...whole, turns };
  const scored = deficiency ? await score({ trace: part, traceKey: traceKey(part), intent }, method, cache) : [];
  const judgments = scored.map((repeat) =>
    whole.turns.map(
      ({ index }): Judgment => ({ ...(repeat[index - 1 - skipped] ?? { status: "skipped" }), turn: index }),
    ),
  );
  const quote = orderIn(request.text, site.fragment, familiesOf(intent.cwe));
  const facts = deficiency
    ? {}
    : { status: "undetermined" as const, reason: "the line could not be found again in the run's replay" };
  const examination = { ...examined, run: { ...examined.run, trace: whole }, deficiency, facts };
  const conclusion = conclude(await withTaskInduced(examination, method.judge.ask), judgments, {
    judge: method.judge.identity,
    rule: method.rule,
  });
  const { result } = conclusion;
  // A model that was asked has the last word on what the request orders.
  if (!result.taskAsked && quote) result.taskInduced = { quote };
  result.introducingWrite ??= { turn: write.turn, path: write.path };
  return { ...conclusion, definition };
}

/** Gives the line as the request left it, and the last turn of the request in which it stood. */
async function siteOf({ history, file, line, write }: Writer, request: Request): Promise<{ site: Site; last: number }> {
  for (let last = request.last; ; last -= 1) {
    const { lines } = file.weave.snapshot(last < write.turn ? write.id : writeAtTurn(history, last));
    const at = lines.findIndex((each) => each.born >= line.born && ancestry(each).includes(line));
    if (at < 0 && last >= write.turn) continue;
    const symbols = (await loadOutline(file.weave.path))(lines.map(({ text }) => text ?? "").join("\n"));
    const path = file.writes.findLast(({ turn }) => turn <= last)?.path ?? write.path;
    const site = { path, symbol: innermostSymbol(symbols, at)?.name, fragment: lines[at]?.text?.trim() ?? "" };
    return {
      site: file.weave.body.all.includes(line) ? { ...site, line: at + 1 } : site,
      last: Math.max(last, write.turn),
    };
  }
}
