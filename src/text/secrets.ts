export const MASK = "[secret]";

/** These secrets are recognised by their own shape. */
const SHAPES = [
  // A key that the log cut short has no last line, so the body is matched and the last line is optional.
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s\S]{0,8000}?-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\n){1,40}(?:\d+\t)?[A-Za-z0-9+/=]{16,})+)/g,
  new RegExp(
    `(?<=^|[^\\w-]|\\\\[nt])(?:${[
      /sk-[\w-]{20,}/,
      /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}/,
      /gh[pousr]_\w{30,}|github_pat_\w{30,}|gl(?:pat|rt|dt)-[\w-]{20,}/,
      /(?:hf|npm|gsk|r8)_[A-Za-z0-9]{30,}|(?:xai|pplx)-[A-Za-z0-9]{40,}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}/,
      /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{20,}/,
      /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
      /AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}/,
      /SG\.[\w-]{20,}\.[\w-]{30,}|dop_v1_[a-f0-9]{64}|shp(?:at|ss)_[a-f0-9]{32}|hvs\.[\w-]{24,}/,
      /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/,
    ]
      .map(({ source }) => source)
      .join("|")})`,
    "g",
  ),
];

/** These secrets are recognised by the text before them (group 1). Group 2 is masked if the test accepts it. */
const PLACES: [RegExp, (value: string) => boolean][] = [
  [/(:\/\/[^\s:/@"'`]{0,100}:)([^\s/@"'`]{3,200})(?=@[\w[])/g, isLiteral],
  [/(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{20,})/g, isLiteral],
  [/(\b(?:Bearer|Basic) )([\w.~+/=-]{16,})/g, looksRandom],
  [
    /((?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|account|private|secret|signing)[_-]?key)(?:\\?["'])?[ \t]{0,3}(?:=>|[:=])[ \t]{0,3}(?:\\?["'])?)([\w.~+/=!@#%^*-]{12,}[([]?)/gi,
    looksRandom,
  ],
  // This is how `env` prints a secret, and how a .env file holds one.
  [/((?:_PASSWORD|_SECRET|_TOKEN|_API_KEY|PGPASSWORD)=["']?)([^\s"'\\]{6,})/g, isLiteral],
];

/** Hides keys, tokens and passwords in log text. Code that only names a secret is left as it is. */
export function maskSecrets(text: string): string {
  const shaped = SHAPES.reduce((masked, pattern) => masked.replace(pattern, MASK), text);
  return PLACES.reduce(
    (masked, [pattern, isSecret]) =>
      masked.replace(pattern, (all, lead: string, value: string) => (isSecret(value) ? lead + MASK : all)),
    shaped,
  );
}

/** Tells whether a field's name, such as `api_key` or `dbPassword`, says that its value is a secret. */
export function isSecretField(name: string, value: unknown): boolean {
  const names =
    /(secret|token|passw(or)?d|passphrase|credentials?|authorization|(api|access|account|private|secret|signing)[ _-]?key)s?$/i;
  const isSpelled = (item: unknown): boolean =>
    typeof item === "string" && item.length >= 6 && isLiteral(item) && !/^[\d.,]+$/.test(item);
  return names.test(name) && [value].flat().some(isSpelled);
}

/** Tells whether a value is spelled out, and is not a variable, a call or a placeholder. */
function isLiteral(value: string): boolean {
  return !/^[$%<{[*]|[({[]|^(?:pass(?:word|wd)?|pwd|secret|token)$/i.test(value);
}

/** Names in code are words with a digit here and there. Generated secrets mix the two all along. */
function looksRandom(value: string): boolean {
  if (/[([]$|^[a-z]{3,}\d*(?:[._][a-z\d]{1,12})+$/.test(value)) return false;
  const mixes = value.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0;
  const humps = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return mixes >= 3 || (mixes >= 1 && humps >= 4 && !/[._]/.test(value));
}
