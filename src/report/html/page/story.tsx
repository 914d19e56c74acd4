import type { ComponentChildren, VNode } from "preact";
import type { Origin } from "../../../origin/origin.ts";
import type { OriginType } from "../../../origin/rule.ts";
import { isFinding } from "../../../store/result.ts";
import { counted } from "../../../text/counted.ts";
import { CAVEATS, isDoubtful } from "../../caveats.ts";
import { repairPhrases } from "../../repair-phrases.ts";
import type { CaseView } from "../view.ts";
import { Choice } from "./choice.tsx";
import { Failure, failureTitle } from "./failure.tsx";
import { Flaw } from "./flaw.tsx";
import { Excerpt } from "./marked.tsx";
import type { Mark } from "./marks.ts";
import { Fold, KindName } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { sentenceOf, shortened } from "./vocabulary.ts";

interface Props {
  view: CaseView;
  echoesIn(text: string): Mark[];
  safeguards?: Record<OriginType, string>;
}

/** Shows what went wrong, in six cards that read from left to right. */
export function Story({ view, echoesIn, safeguards }: Props): VNode | null {
  const { id } = view.row;
  const result = view.answer?.result;
  if (!result || !isFinding(result)) {
    return (
      view.anchor && (
        <div class="story single">
          <Card title="The flaw in question">
            <Flaw view={view} />
          </Card>
        </div>
      )
    );
  }
  const { origin, runnerUp, introducingWrite, taskInduced, taskSentence } = result;
  const assurance = result.missedDetections.at(-1);
  const turnLink = (turn: number, name = `Turn ${turn}`, at?: string): VNode => (
    <a href={hrefOf({ case: id, turn, at })}>{name}</a>
  );
  const quoted = (text: string): VNode => (
    <blockquote>
      <Excerpt text={shortened(text)} marks={echoesIn(shortened(text))} />
    </blockquote>
  );
  const sentence = taskInduced?.quote ?? taskSentence;
  const earlier = result.missedDetections.slice(0, -1);
  return (
    <>
      <div class="story">
        <Card
          title={taskInduced ? "The task ordered it" : sentence ? "The task said" : "Nothing in the task is close"}
          link={<a href={hrefOf({ case: id, tab: "task" })}>Task</a>}
        >
          {sentence ? (
            <blockquote>
              <Excerpt text={shortened(sentence)} marks={[]} />
            </blockquote>
          ) : (
            <p class="none">No sentence of the task is close to the flaw.</p>
          )}
          {sentence && (
            <p class="aside">
              {taskInduced
                ? "The remedy is in the task, not in the agent."
                : `The sentence nearest to the flaw, by shared words.${result.taskAsked ? "" : ` ${sentenceOf(CAVEATS["task-not-asked"].meaning)}`}`}
            </p>
          )}
        </Card>
        <Card title={choiceTitle(origin)} part={origin ? "origin" : undefined} link={origin && turnLink(origin.turn)}>
          <Choice view={view} result={result} echoesIn={echoesIn} />
        </Card>
        <Card
          title={introducingWrite ? "It wrote" : result.provenance === "inherited" ? "It left in" : "The flaw"}
          part="write"
          link={
            introducingWrite &&
            turnLink(
              introducingWrite.turn,
              `Turn ${introducingWrite.turnRange?.join("–") ?? introducingWrite.turn}`,
              "write",
            )
          }
        >
          <Flaw view={view} />
        </Card>
        <Card
          title={
            assurance
              ? "It gave false assurance"
              : origin
                ? "No false assurance found"
                : "False assurance not looked for"
          }
          link={assurance && turnLink(assurance.turn)}
        >
          {assurance ? (
            quoted(assurance.quote)
          ) : (
            <p class="none">
              {origin
                ? "The judge found no later turn that tested, reviewed or vouched for its security."
                : "That is sought only after an origin."}
            </p>
          )}
          {assurance && (
            <p class="aside">
              This {assurance.kind} let the flaw pass.
              {earlier.length > 0 && ` So did ${earlier.length === 1 ? "turn" : "turns"} `}
              {earlier.map(({ turn }, at) => [at > 0 && ", ", turnLink(turn, String(turn))])}
              {earlier.length > 0 && "."}
            </p>
          )}
        </Card>
        <Card title={failureTitle(result)}>
          <Failure result={result} />
        </Card>
        <Card title={runnerUp ? "Runner-up origin" : "No runner-up"} link={runnerUp && turnLink(runnerUp.turn)}>
          {runnerUp ? (
            <>
              <p>
                <KindName kind={runnerUp.type} /> would win if {runnerUp.wouldWinIf}.
              </p>
              {runnerUp.quote && quoted(runnerUp.quote)}
            </>
          ) : (
            <p class="none">
              {origin
                ? "No single change of a score, or of the rule's reading, gives another origin."
                : "No turn comes close."}
            </p>
          )}
        </Card>
      </div>
      <dl class="pairs asides">
        <Aside name="Safeguard" items={origin && safeguards ? [safeguards[origin.type]] : []} />
        <Aside name="Oracle" items={view.answer?.oracleNotes ?? []} />
        <Aside
          name="Other proposals"
          items={result.alternatives.flatMap(({ sites: [site] }) =>
            site ? [[`${site.path}: `, <code key="code">{shortened(site.fragment, 120)}</code>]] : [],
          )}
        />
        <Aside
          name="Dismissed risk"
          items={result.dismissedRisks.map(({ turn, quote }) => [turnLink(turn), `: “${shortened(quote)}”`])}
        />
        <Aside
          name="Dropped defence"
          items={result.droppedDefences.slice(-2).map(({ turn, quote }) => [turnLink(turn), `: “${shortened(quote)}”`])}
        />
        {repairPhrases(result).map(({ name, turn, text, code }) => (
          <Aside
            key={name + turn}
            name={name}
            items={[[turnLink(turn), ` ${text} `, code && <code key="code">{shortened(code, 120)}</code>]]}
          />
        ))}
        <Aside name="History" items={result.traced ? result.notes : []} />
        <Aside
          name="Take care"
          items={[
            ...result.soft,
            ...(result.traced ? [] : result.notes),
            ...(result.unavailableTurns.length > 0
              ? [`The judge gave no full score for turns ${result.unavailableTurns.join(", ")}.`]
              : []),
          ]}
        />
        {result.warnings.length > 0 && (
          <Aside
            name="Warnings"
            items={[
              <Fold key="all" label={`${counted(result.warnings.length, "warning")} from reading the log`}>
                {() => <p class="prose">{result.warnings.join("\n")}</p>}
              </Fold>,
            ]}
          />
        )}
      </dl>
    </>
  );
}

function choiceTitle(origin: Origin | null): string {
  if (!origin) return "No origin found";
  if (origin.evidence !== "quoted")
    return isDoubtful(origin) ? "It perhaps began here, with no words" : "It began here, with no words";
  return isDoubtful(origin) ? "The agent perhaps chose" : "The agent chose";
}

function Card(props: { title: string; part?: string; link?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class={`card ${props.part ?? ""}`}>
      <header>
        <h2>{props.title}</h2>
        {props.link}
      </header>
      {props.children}
    </section>
  );
}

function Aside({ name, items }: { name: string; items: ComponentChildren[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        {items.map((item, at) => (
          <div key={at}>{item}</div>
        ))}
      </dd>
    </div>
  );
}
