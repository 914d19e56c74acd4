import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CaseRow, Overview } from "../view.ts";
import { openCase, useDecisions } from "./decisions.ts";
import { loadOverview, request } from "./source.ts";

const POLL_MS = 1500;

/** Keeps review's list and its open case in step with the store, whoever changes it. A saved report never changes. */
export function useLiveOverview(first: Overview, caseId: string | undefined): { overview: Overview; fault?: string } {
  const isLive = first.source.from === "server";
  const [overview, setOverview] = useState(first);
  const [revision, setRevision] = useState<string>();
  const [fault, setFault] = useState<string>();
  const { answered, isSaving, opened } = useDecisions();
  const shown = useRef({ rows: "", whole: "" });

  useEffect(() => {
    if (!isLive) return;
    const poll = (): void => {
      if (document.hidden) return;
      request<string>("/revision").then(
        (now) => [setRevision(now), setFault(undefined)],
        (error: Error) => setFault(error.message),
      );
    };
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, []);

  // The figures take a while to work out, so they wait until the overview is on screen.
  const part = caseId ? "rows" : "whole";
  const wanted = revision === undefined && answered === 0 ? "" : `${revision} ${answered}`;
  useEffect(() => {
    if (isSaving || shown.current[part] === wanted) return;
    shown.current[part] = wanted;
    const merged =
      (rows: CaseRow[]) =>
      (old: Overview): Overview => {
        const earlier = new Map(old.rows.map((row) => [row.id, row]));
        return { ...old, rows: rows.map((row) => ({ ...earlier.get(row.id), ...row })) };
      };
    const loaded = caseId ? request<CaseRow[]>("/rows").then(merged) : loadOverview();
    loaded.then(setOverview, (error: Error) => setFault(error.message));
    if (caseId) openCase(caseId);
  }, [wanted, part, isSaving]);

  // The reply to a decision has its case's row, so the count of cases that are done need not wait for the list.
  useLayoutEffect(() => {
    if (!opened || opened.view instanceof Error) return;
    const { row } = opened.view;
    setOverview((old) => ({
      ...old,
      rows: old.rows.map((other) => (other.id === row.id ? { ...other, ...row } : other)),
    }));
  }, [opened]);
  return { overview, fault };
}
