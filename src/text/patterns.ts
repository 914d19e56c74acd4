/** Makes one expression that matches wherever any of `patterns` does. An empty list matches nothing. */
export function anyOf(patterns: readonly string[]): RegExp {
  return new RegExp(patterns.length > 0 ? patterns.join("|") : "(?!)", "i");
}
