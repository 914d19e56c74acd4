import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { DockerOptions } from "dockerode";
import { SageError } from "../io/errors.ts";
import { sha256 } from "../io/hash.ts";
import { asObject, asString, type JsonObject, parseJson } from "../io/json.ts";

/** Finds the engine as the `docker` command does. Rootless Docker, Colima and Podman are reached through contexts. */
export function dockerEngine(env = process.env): { place: string; options: DockerOptions } {
  if (env.DOCKER_HOST) return { place: env.DOCKER_HOST, options: {} };
  const folder = env.DOCKER_CONFIG || join(homedir(), ".docker");
  const name = env.DOCKER_CONTEXT || asString(objectAt(join(folder, "config.json")).currentContext);
  if (!name || name === "default") return { place: "the usual socket", options: {} };
  const { Endpoints } = objectAt(join(folder, "contexts", "meta", sha256(name), "meta.json"));
  const host = asString(asObject(asObject(Endpoints).docker).Host);
  if (!host) throw new SageError(`there is no Docker context "${name}" in ${folder} (see docker context ls)`);
  const place = `${host}, the engine of the context "${name}"`;
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(host)?.[1];
  if (socketPath) return { place, options: { socketPath } };
  const { protocol, hostname, port, username } = new URL(host);
  if (protocol === "ssh:") return { place, options: { protocol: "ssh", host: hostname, port: port || 22, username } };
  const [ca, cert, key] = ["ca", "cert", "key"]
    .map((file) => join(folder, "contexts", "tls", sha256(name), "docker", `${file}.pem`))
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  return { place, options: { protocol: ca ? "https" : "http", host: hostname, port: port || 2375, ca, cert, key } };
}

function objectAt(path: string): JsonObject {
  return existsSync(path) ? asObject(parseJson(readFileSync(path, "utf8"), path)) : {};
}
