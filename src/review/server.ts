import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { pageDocument } from "../report/html/document.ts";
import { readDecision } from "./decision.ts";
import { refusal } from "./guard.ts";
import { ReviewSession, type SessionOptions } from "./session.ts";

export interface ReviewOptions extends SessionOptions {
  /** The default is any free port. */
  port?: number;
}

export interface ReviewServer {
  /** The page's address, with the token. */
  url: string;
  analysis: string;
  cases: number;
  close(): Promise<void>;
}

interface Reply {
  status: number;
  body: string;
  type: string;
}

const MAX_BODY_BYTES = 65_536;
const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
};

/** Serves the report's pages on loopback, able to record decisions. */
export async function serveReview(options: ReviewOptions): Promise<ReviewServer> {
  const session = await ReviewSession.open(options);
  const cases = (await session.rows()).length;
  const token = randomBytes(24).toString("base64url");
  const server = createServer((request, response) => {
    answer(request, session, token).then(
      (reply) => send(response, reply),
      (error: unknown) => send(response, plain(error instanceof SageError ? 400 : 500, describeError(error))),
    );
  });
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error) =>
      reject(
        errorCode(error) === "EADDRINUSE"
          ? new SageError(`port ${options.port} is in use; name another --port, or leave it out`)
          : error,
      ),
    );
    server.listen(options.port ?? 0, "127.0.0.1", resolve);
  });
  const { address, port } = server.address() as AddressInfo;
  return {
    url: `http://${address}:${port}/?token=${token}`,
    analysis: session.name,
    cases,
    async close() {
      await session.settled;
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

async function answer(request: IncomingMessage, session: ReviewSession, token: string): Promise<Reply> {
  const url = new URL(request.url ?? "/", "http://127.0.0.1");
  const refused = refusal(request, url, token);
  if (refused) return plain(403, refused);
  const id = url.searchParams.get("id") ?? "";
  switch (`${request.method} ${url.pathname}`) {
    case "GET /":
      return { status: 200, type: "text/html", body: pageDocument(null) };
    case "GET /overview":
      return json(await session.overview());
    case "GET /rows":
      return json(await session.rows());
    case "GET /revision":
      return json(session.revision);
    case "GET /case":
      return json(await session.view(id));
    case "POST /case":
      return json(await session.decide(id, readDecision(await bodyOf(request))));
    default:
      return plain(404, "there is no such page");
  }
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new SageError(`a decision may have at most ${MAX_BODY_BYTES} bytes`);
  return Buffer.concat(chunks).toString("utf8");
}

function json(value: unknown): Reply {
  return { status: 200, type: "application/json", body: JSON.stringify(value) };
}

function plain(status: number, body: string): Reply {
  return { status, type: "text/plain", body };
}

function send(response: ServerResponse, { status, type, body }: Reply): void {
  response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
}
