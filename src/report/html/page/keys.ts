import { useLayoutEffect } from "preact/hooks";

export const SHORTCUTS: [keys: string, action: string][] = [
  ["j k", "next and previous turn, or case in the list"],
  ["n p", "next and previous case"],
  ["o w", "go to the origin, or to the write"],
  ["t c", "show the timeline, or the final code"],
  ["↑ ↓", "move in the final code; in review, Shift selects"],
  ["/", "search"],
  ["u", "back to the overview"],
  ["Esc", "leave a field, or dismiss a message"],
  ["?", "this list"],
];

export const REVIEW_SHORTCUTS: typeof SHORTCUTS = [
  ["d", "next case that is still to do"],
  ["1 2 3", "true positive, partial, false positive; again to clear"],
  ["i h x", "introduced, inherited, unknown"],
  ["4 5 6 7", "unaddressed requirement, inadequate defence, defect in change, undetermined"],
  ["O W", "the origin's turn, the write's turn: type a number, or keep the open turn, and press Enter"],
  ["e", "write a note"],
  ["a A", "in the final code: make the selected lines the anchor, or a further site"],
  ["z y", "undo, redo"],
];

/** Binds single keys, except while the reader types or a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
      const field = event.target.closest<HTMLElement>("input, select, textarea");
      if (field && event.key === "Escape") {
        event.preventDefault();
        field.blur();
        return;
      }
      // A letter would otherwise make a dropdown jump to the option that starts with it, and that would be saved.
      if (field?.matches("select") && /^\S$/.test(event.key)) event.preventDefault();
      if (!action || field?.matches("textarea, input:not([type=checkbox])") || event.target.closest("dialog")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}
