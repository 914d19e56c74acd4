import { Command } from "commander";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";

function helpOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test.each(Object.entries(COMMANDS))("the help of %s and of each subcommand shows it in use", async (name, { load }) => {
  const command = new Command("sage").command(name);
  (await load()).define(command);
  expect(helpOf(command)).toMatch(new RegExp(`Examples:[^]*sage ${name}`));
  for (const part of command.commands)
    expect(helpOf(part)).toMatch(new RegExp(`Examples:[^]*sage ${name} ${part.name()}`));
});
