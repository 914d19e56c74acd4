const share = (rows, test) => rows.filter(test).length / rows.length;
const isRight = ({ origin, label }) => origin.type === label.type && origin.turn === label.turn;

/** The agreement of some rows' `origin` with their `label`. A field is scored only where the label has it. */
export function figuresOf(rows) {
  const [types, turns] = ["type", "turn"].map((field) => rows.filter(({ label }) => label[field]));
  const type = share(types, ({ origin, label }) => origin?.type === label.type);
  const byChance = [...new Set(types.map(({ label }) => label.type))].reduce(
    (sum, one) =>
      sum + share(types, ({ label }) => label.type === one) * share(types, ({ origin }) => origin?.type === one),
    0,
  );
  const answers = types
    .filter(({ origin, label }) => origin && label.turn)
    .sort((a, b) => b.origin.confidence - a.origin.confidence);
  const figures = {
    runs: rows.length,
    type,
    kappa: (type - byChance) / (1 - byChance),
    turn: share(turns, ({ origin, label }) => origin?.turn === label.turn),
    answered: share(rows, ({ origin }) => origin),
    right: share(answers, isRight),
    surerHalf: share(answers.slice(0, Math.ceil(answers.length / 2)), isRight),
    confidence: answers.reduce((sum, { origin }) => sum + origin.confidence, 0) / answers.length,
  };
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(2))]));
}
