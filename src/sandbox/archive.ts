import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { extract, type Header, pack } from "tar-stream";
import { bytesOf, type Files, isExecutable, isLink, walk } from "./files.ts";
import { MAX_OUTPUT_FILE_BYTES } from "./supervision.ts";

export type Member = [header: Partial<Header> & { name: string }, content?: Buffer];

/** Makes a tar stream that holds one member in memory at a time. */
export function archive(members: Iterable<Member>): Readable {
  const tar = pack();
  const fill = async (): Promise<void> => {
    for (const [header, content = Buffer.alloc(0)] of members) {
      await new Promise<void>((done, fail) => tar.entry(header, content, (error) => (error ? fail(error) : done())));
    }
    tar.finalize();
  };
  fill().catch((error: Error) => tar.destroy(error));
  return Readable.from(tar, { objectMode: false });
}

export function* membersOfFiles(under: string, files: Files): Generator<Member> {
  for (const [path, content] of Object.entries(files)) {
    const name = posix.join(under, path);
    if (isLink(content)) yield [{ name, type: "symlink", linkname: content.link }];
    else if (content !== null) yield [{ name, mode: isExecutable(content) ? 0o755 : 0o644 }, bytesOf(content)];
  }
}

export function* membersOfFolder(under: string, folder: string, exclude: readonly string[]): Generator<Member> {
  for (const { path, type } of walk(folder, exclude)) {
    const place = join(folder, path);
    const { mode, mtime } = lstatSync(place);
    const header = { name: posix.join(under, path), type, mode: mode & 0o777, mtime };
    if (type === "symlink") yield [{ ...header, linkname: readlinkSync(place) }];
    else yield [header, type === "file" ? readFileSync(place) : undefined];
  }
}

/** Reads the files that lie directly in an archived folder, as text. */
export async function textsIn(stream: NodeJS.ReadableStream): Promise<Record<string, string>> {
  const texts: [string, string][] = [];
  let room = MAX_OUTPUT_FILE_BYTES;
  const tar = extract();
  stream.on("error", (error: Error) => tar.destroy(error)).pipe(tar);
  for await (const member of tar) {
    const { type, size = 0 } = member.header;
    // Docker puts what it is asked for under the folder's own name.
    const name = member.header.name.replace(/^[^/]*\/?/, "");
    if (type === "file" && size <= room && !name.includes("/")) {
      room -= size;
      texts.push([name, (await buffer(member)).toString("utf8")]);
    } else member.resume();
  }
  return Object.fromEntries(texts);
}
