import { useLayoutEffect, useState } from "preact/hooks";

/** A route is the address after `#`: a case, turn, tab, file and line, or the overview's search, order and filters. */
export type Route = Partial<Record<string, string>>;
type Target = Record<string, string | number | null | undefined>;

export function hrefOf(target: Target): string {
  const given = Object.entries(target).flatMap(([key, value]) => (value || value === 0 ? [[key, String(value)]] : []));
  return `#${new URLSearchParams(given)}`;
}

/** Moves within a page, and leaves the browser's history alone. */
export function amend(target: Target): void {
  history.replaceState(null, "", hrefOf(target));
  dispatchEvent(new Event("hashchange"));
}

/** Moves to another place, from which Back returns. The page follows at once, so that the next key acts on the new place. */
export function go(target: Target): void {
  if ((location.hash || "#") !== hrefOf(target)) history.pushState(null, "", hrefOf(target));
  dispatchEvent(new Event("hashchange"));
}

export function useRoute(): Route {
  const read = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const [route, setRoute] = useState(read);
  useLayoutEffect(() => {
    const update = (): void => setRoute(read());
    // A link to where the page already is must still bring that place into view.
    const follow = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.closest("a")?.hash === location.hash) update();
    };
    addEventListener("hashchange", update);
    addEventListener("click", follow);
    update();
    return () => {
      removeEventListener("hashchange", update);
      removeEventListener("click", follow);
    };
  }, []);
  return route;
}
