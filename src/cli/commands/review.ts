import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { SageError } from "../../io/errors.ts";
import { decodeTable } from "../../io/table.ts";
import { openInBrowser } from "../../report/html/open.ts";
import { serveReview } from "../../review/server.ts";
import { idsIn } from "../../study/label-files.ts";
import { counted } from "../../text/counted.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, tell, warn } from "../output.ts";

interface Options extends CommonOptions {
  analysis?: string;
  annotator?: string;
  blind?: boolean;
  leastSure?: boolean;
  cases?: string;
  port?: number;
  open?: boolean;
}

export function define(command: Command): void {
  command
    .option("--analysis <name>", "the analysis to review (default: the latest)")
    .option("--annotator <name>", "the name that decisions are saved under (default: your login name)")
    .option("--blind", "send the browser none of sage's answers, and nobody else's labels")
    .addOption(new Option("--least-sure", "list first the origins that sage is least sure of").conflicts("blind"))
    .option("--cases <file>", "review only the cases that this sheet names, as from sage labels sample")
    .option("--port <number>", "the loopback port (default: any free one)", portNumber)
    .option("--open", "open the page in your browser")
    .addHelpText("after", examples("sage review --open", "sage review --blind --annotator second --cases subset.csv"))
    .action(async () => {
      const options = command.optsWithGlobals<Options>();
      const annotator = options.annotator ?? loginName();
      const ids = options.cases === undefined ? undefined : await listedCases(options.cases);
      const {
        url: home,
        analysis,
        cases,
        close,
      } = await serveReview({
        ...options,
        annotator,
        isLoginName: options.annotator === undefined,
        ids,
      });
      const url = options.leastSure ? `${home}#sort=confidence` : home;
      const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      if (options.json) printJson({ url, analysis, cases, annotator, blind: options.blind ?? false });
      else print([url]);
      tell(
        `Reviewing ${counted(cases, "case")} of ${analysis}${options.blind ? ", blind," : ""} as ${annotator}. Each decision is saved at once. Stop with Ctrl-C.`,
      );
      if (options.open) await openInBrowser(url, warn);
      await stopped;
      await close();
    });
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new SageError("this account has no login name; give --annotator NAME");
  }
}

async function listedCases(path: string): Promise<string[]> {
  const ids = idsIn(decodeTable(await readFile(path), path), path);
  if (ids.length === 0) throw new SageError(`${path}: it names no case; give each record a case's "id"`);
  return ids;
}
