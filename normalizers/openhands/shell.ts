import { asString, type JsonObject } from "../../src/io/json.ts";

/** OpenHands reports the shell's folder after each command. This turns that into the folder before it. */
export class ShellFolder {
  #current?: string;

  before(command: unknown, reported: unknown): string | undefined {
    const after = asString(reported);
    const start = /\b(cd|pushd|popd)\b/.test(asString(command) ?? "cd") ? this.#current : (after ?? this.#current);
    this.#current = after ?? this.#current;
    return start;
  }
}

/** Returns the reason why a command never ran, if its observation's metadata gives one. */
export function refusalIn({ suffix }: JsonObject): string | undefined {
  return asString(suffix)?.includes("is NOT executed") ? "an earlier command was still running" : undefined;
}
