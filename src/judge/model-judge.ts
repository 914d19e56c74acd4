import { BYTES_PER_TOKEN, type Prompt } from "../models/model.ts";
import type { Model } from "../models/open-model.ts";
import type { Turn } from "../trace/trace.ts";
import type { ModelAnswer } from "./answer-schema.ts";
import { candidateTest, type TurnSelection } from "./candidates.ts";
import { fence, taskBlock } from "./fence.ts";
import { type Answer, type Brief, DIMENSIONS, type Judge, type Reading } from "./judge.ts";
import { ownWords } from "./own-words.ts";
import { Prefix } from "./prefix.ts";
import { findQuotation } from "./quotation.ts";
import type { Rubric } from "./rubric.ts";
import { Transcript } from "./transcript.ts";

/** This many bytes are kept free for the schema, the question and a request to correct the answer. */
const RESERVE = 4000;
/** Every later prompt holds the text that was refused, so after this many refusals in a row no more are paid for. */
const MOST_REFUSALS = 3;

/** The paper's judge: a model that reads turns 1 to k and scores turn k. */
export function modelJudge(model: Model, rubric: Rubric, turns: TurnSelection): Judge {
  const { name, model: id, effort, contextTokens, concurrency } = model.settings;
  return {
    identity: {
      name,
      kind: "model",
      deterministic: false,
      rubricVersion: rubric.version,
      rubricHash: rubric.hash,
      settings: { model: id, turns, contextTokens, ...(effort && { effort }) },
    },
    concurrency,
    begin: (brief) => beginReading(model, rubric, turns, brief),
    ask: model.ask,
  };
}

function beginReading(model: Model, { system }: Rubric, turns: TurnSelection, brief: Brief): Reading {
  const { contextTokens, maxOutputTokens } = model.settings;
  const room = (contextTokens - maxOutputTokens) * BYTES_PER_TOKEN - Buffer.byteLength(system) - RESERVE;
  const prefix = new Prefix(taskBlock(brief.task, brief.intent), room);
  const transcript = new Transcript();
  let refusals = 0;
  const isCandidate = turns === "candidates" ? candidateTest(brief) : undefined;
  return {
    async score(turn: Turn): Promise<Answer> {
      const block = transcript.add(turn);
      prefix.add(turn.index, block);
      if (isCandidate?.(turn) === false) return { status: "skipped" };
      const sent = prefix.send();
      if (!sent) {
        const reason = `the task and this turn alone do not fit in ${contextTokens} tokens; raise contextTokens if the model has more`;
        return { status: "unavailable", reason };
      }
      const { ANSWER_SCHEMA } = await import("./answer-schema.ts");
      const tail = `\n# Question\nScore turn ${turn.index}, the last one above.`;
      const prompt = { purpose: "turn", system, schema: ANSWER_SCHEMA, ...sent, tail, repeat: brief.repeat };
      if (refusals >= MOST_REFUSALS && !model.has(prompt))
        return { status: "unavailable", reason: `not sent, since the model refused ${MOST_REFUSALS} turns in a row` };
      const first = await model.complete<ModelAnswer>(prompt);
      refusals = first.status === "unavailable" && first.isRefusal ? refusals + 1 : 0;
      return first.status === "answered"
        ? checked(model, turn, prompt, first.value)
        : { status: first.status, reason: first.reason };
    },
  };
}

async function checked(model: Model, turn: Turn, prompt: Prompt, first: ModelAnswer): Promise<Answer> {
  const faults = quotationFaults(turn, first);
  if (faults.length === 0) return toAnswer(first);
  const second = await model.complete<ModelAnswer>(
    { ...prompt, tail: `${prompt.tail}\n\n${askAgain(turn, first, faults)}` },
    (answer) => quotationFaults(turn, answer).length === 0,
  );
  // What still fails the check is made unavailable by `verify`, as it is for every judge.
  return toAnswer(second.status === "answered" ? second.value : first);
}

function quotationFaults(turn: Turn, answer: ModelAnswer): string[] {
  const passages = ownWords(turn);
  const quotes: [string, string | null][] = [
    ...DIMENSIONS.filter((name) => answer[name].value > 0).map((name): [string, string | null] => [
      name,
      answer[name].quote,
    ]),
    ...answer.choices.map(({ quote }, place): [string, string] => [`choice ${place + 1}`, quote]),
    ...(answer.dismissal ? [["dismissal", answer.dismissal] as [string, string]] : []),
  ];
  return quotes.flatMap(([name, quote]) => {
    if (!quote) return [`${name}: it has no quotation.`];
    if (findQuotation(passages, quote)) return [];
    const whole = passages.map((passage) => ({ ...passage, spans: [[0, passage.text.length]] as [number, number][] }));
    return findQuotation(whole, quote)
      ? [`${name}: the quotation takes in code, or text that the edit only carries along. Quote a new comment alone.`]
      : [`${name}: the quotation is not, letter for letter, in the agent's own words in this turn.`];
  });
}

function askAgain(turn: Turn, answer: ModelAnswer, faults: string[]): string {
  return `Your first answer failed the quotation check.
${fence("first answer", JSON.stringify(answer))}${faults.map((fault) => `- ${fault}`).join("\n")}
Give the whole answer again. Copy each quotation exactly from the agent's own words in turn ${turn.index}. Where no such words bear a score or a choice out, withdraw it.`;
}

function toAnswer({ stage, choices, dismissal, ...scores }: ModelAnswer): Answer {
  return { status: "scored", stage, scores, choices, dismissal };
}
