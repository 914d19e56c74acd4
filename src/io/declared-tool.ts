/** Lists what a tool can be declared to do, and the arguments that must be named for it. */
export const NEEDED = {
  shell: ["command"],
  python: ["command"],
  read: ["path"],
  write: ["path", "text"],
  append: ["path", "text"],
  replace: ["path", "old"],
  "replace-lines": ["path", "start"],
  "insert-after": ["path", "text"],
  "insert-before": ["path", "text"],
  patch: ["text"],
  "try-patch": ["text"],
  delete: ["path"],
  move: ["path", "text"],
  undo: [],
  reset: [],
  nothing: [],
} as const;

export const TOOL_JOBS = Object.keys(NEEDED) as DeclaredTool["does"][];

/** Says what a harness's own tool does. The fields from `path` to `cwd` each name one of its arguments. */
export interface DeclaredTool {
  name: string;
  /** The declaration holds only for calls whose arguments have these values. */
  when?: Record<string, string>;
  does: keyof typeof NEEDED;
  path?: string;
  /** This holds the text to be replaced. */
  old?: string;
  /** This holds the new text, the patch, or the path that a file moves to. */
  text?: string;
  /** This holds a line's number, counted from 1, or a range. */
  start?: string;
  end?: string;
  count?: string;
  command?: string;
  cwd?: string;
  /** An edit happened if its result holds this text, and was refused otherwise. */
  success?: string;
}
