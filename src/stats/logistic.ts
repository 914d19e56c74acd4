/** Turns a score in log odds into a chance. */
export function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}
