import { isObject } from "../io/json.ts";
import { isSecretField, MASK, maskSecrets } from "../text/secrets.ts";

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
    if (!isObject(value)) return value;
    // A field's name can be what shows that its value is a secret.
    const masked = ([key, item]: [string, unknown]): unknown[] => [
      mask(key),
      isSecretField(key, item) ? MASK : mask(item),
    ];
    return Object.fromEntries(Object.entries(value).map(masked));
  };
  return mask(whole) as T;
}
