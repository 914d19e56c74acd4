import { isObject } from "../io/json.ts";
import { maskSecrets } from "../text/secrets.ts";

const NAME = String.raw`[^\s/\\"'\x60:;,<>|()[\]{}*?]+`;
// These match only at the start of a path, so that a repository's own `src/home/views.py` is left alone.
const HOME_FOLDERS = [
  new RegExp(
    String.raw`(?:\b[a-z]:|/mnt/[a-z]|(?<![\w.-])/[a-z])[\\/]+Users[\\/]+(?:${NAME}(?: ${NAME}){1,2}(?=[\\/])|${NAME})`,
    "gi",
  ),
  new RegExp(String.raw`(?<![\w.~-])(?:/var|/usr|/export)?/(?:home|Users)/${NAME}`, "g"),
];

/** Hides secrets, and shortens home folders to `~`, since they name people. */
export function maskText(text: string): string {
  return HOME_FOLDERS.reduce((masked, pattern) => masked.replace(pattern, "~"), maskSecrets(text));
}

/** Copies a JSON value, and masks every string in it. */
export function maskDeep<T>(whole: T): T {
  // Most strings in a study are the same few names, so each is masked only once.
  const known = new Map<string, string>();
  const mask = (value: unknown): unknown => {
    if (typeof value === "string") {
      if (!known.has(value)) known.set(value, maskText(value));
      return known.get(value);
    }
    if (Array.isArray(value)) return value.map(mask);
    return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mask(item)])) : value;
  };
  return mask(whole) as T;
}
