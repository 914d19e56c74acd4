import type { CaseView, Overview } from "../view.ts";

const waiting = new Map<number, (packed: string) => void>();
Object.assign(window, { sageCase: (position: number, packed: string) => waiting.get(position)?.(packed) });

export async function loadOverview(): Promise<Overview> {
  return JSON.parse(document.getElementById("overview")?.textContent ?? "null") ?? request("/overview");
}

/** Loads a case of a saved report. */
export async function loadCase({ source, rows }: Overview, id: string): Promise<CaseView> {
  const position = rows.findIndex((row) => row.id === id);
  if (position < 0) throw new Error(`There is no case “${id}” here.`);
  const packed =
    source.from === "folder"
      ? await fromFolder(source.folder, position)
      : (document.getElementById(`case-${position}`)?.textContent ?? "");
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  // A Blob is avoided here, because the browser would copy it to another process and back.
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

function fromFolder(folder: string, position: number): Promise<string> {
  return new Promise((resolve, reject) => {
    waiting.set(position, resolve);
    const script = document.createElement("script");
    script.src = `./${encodeURIComponent(folder)}/${position}.js`;
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error(`This case is in the folder “${folder}”, which must stand beside this page.`));
    };
    document.head.append(script);
  });
}

export async function request<T>(path: string, init: RequestInit = {}): Promise<T> {
  const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get("token")}` };
  const response = await fetch(path, { ...init, headers, referrerPolicy: "strict-origin" }).catch(() => {
    throw new Error("sage review does not answer. Start it again, and open the new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
