import { SageError } from "../io/errors.ts";
import { answerIn, type Failure, failureOf } from "./faults.ts";
import type { Completion, Prompt } from "./model.ts";
import { isProgram, type ModelSettings } from "./settings.ts";
import type { Vendor } from "./vendor.ts";

export interface ModelRequest {
  settings: ModelSettings;
  prompt: Prompt;
}

/** No request to this model can succeed, so the whole command stops, and not only one case. */
export class ModelUnusable extends SageError {}

/** A cloud's client keeps the token that it has fetched, so it is made once. */
const vendors = new WeakMap<ModelSettings, Promise<Vendor>>();

/** Loads a vendor's SDK, which is done only for a request that is really sent. */
export function openVendor(settings: ModelSettings): Promise<Vendor> {
  const vendor =
    vendors.get(settings) ??
    (settings.vendor === "openai"
      ? import("./openai.ts").then(({ openai }) => openai(settings))
      : import("./anthropic.ts").then(({ anthropic }) => anthropic(settings)));
  vendors.set(settings, vendor);
  return vendor;
}

/** The one place where a request is sent: one try, with plain JSON in and out. It never throws. */
export async function send({ settings, prompt }: ModelRequest): Promise<Completion | Failure> {
  try {
    if (isProgram(settings)) return await (await import("./program.ts")).askProgram(prompt, settings);
    return await (await openVendor(settings)).complete(prompt);
  } catch (error) {
    const failure = failureOf(error, settings);
    return (failure.failure !== "fatal" && answerIn(error, failure.message)) || failure;
  }
}
