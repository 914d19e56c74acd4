"""Fits the offline judge's weights, and one more model for each fold of projects that is left out.

usage: fit.py FEATURES OUT [--share 0.5] [--encoder]
--share trains on that share of the projects, for a learning curve.
--encoder adds each statement's MiniLM vector. Such a model can only be compared, so no weights are written.
"""

import argparse
import collections
import json
import zlib

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, precision_recall_curve

import encoder

FOLDS = 5
# A word of a real run must occur in this many projects, so that no project's own names are learned or published.
MIN_PROJECTS = 3
DIMENSIONS = 96
# A feature's scale sets how far regularisation lets its weight go.
SCALES = {"words": 2, "measures": 0.5, "vectors": 0.35}
# The origin rule reads these signs, and a grid over cross-validated origins chose their thresholds. The rest get their best F1.
THRESHOLDS = {"intent2": 0.45, "adequacy2": 0.65, "governed": 0.35, "choice": 0.6, "scope": 0.5}

parser = argparse.ArgumentParser()
parser.add_argument("features")
parser.add_argument("out")
parser.add_argument("--share", type=float, default=1)
parser.add_argument("--encoder", action="store_true")
args = parser.parse_args()

SIGNS, *turns = map(json.loads, open(args.features))
statements = [statement for turn in turns for statement in turn["statements"]]
sizes = np.array([len(turn["statements"]) for turn in turns])
starts = np.cumsum(sizes) - sizes
turn_of = np.repeat(np.arange(len(turns)), sizes)
sets = np.array([turn["set"] for turn in turns])
is_sentence = sets == "sentences"


def deal_projects():
    """Deals each set's projects to the folds, the largest first, so that the folds are of one size."""
    runs = collections.defaultdict(set)
    for turn in turns:
        runs[turn["set"], turn["project"]].add(turn["run"])
    loads, folds = collections.defaultdict(lambda: [0] * FOLDS), {}
    for (name, project), own in sorted(runs.items(), key=lambda item: (-len(item[1]), item[0])):
        folds[project] = int(np.argmin(loads[name]))
        loads[name][folds[project]] += len(own)
    return folds


folds = deal_projects()
fold_of = np.array([folds[turn["project"]] for turn in turns])
is_used = np.array([zlib.crc32(turn["project"].encode()) % 1000 < args.share * 1000 for turn in turns])


def table(rows):
    names = sorted({name for row in rows for name in row})
    return names, np.array([[row.get(name, 0) for name in names] for row in rows])


turn_names, turn_measures = table([turn["measures"] for turn in turns])
own_names, own_measures = table([statement["measures"] for statement in statements])
# A labelled sentence has no run around it, so one flag takes the place of what the run would say.
measures = np.c_[own_measures, (turn_measures * ~is_sentence[:, None])[turn_of], is_sentence[turn_of]]

projects = collections.defaultdict(set)
for statement, at in zip(statements, turn_of):
    for word in statement["words"]:
        projects[word].add(turns[at]["project"])
scripted = {word for one, at in zip(statements, turn_of) if is_sentence[at] for word in one["words"] if word.startswith("=")}
seen = [word for word, own in projects.items() if len(own) >= MIN_PROJECTS or word in scripted]
# Words that training never met still get weights, from their likeness to those that it did.
words = sorted({*seen, *(f"={word}" for word in encoder.vocabulary())})
column = {word: at for at, word in enumerate(words)}
is_spelt = np.array([word.startswith("=") for word in words])
vectors = np.zeros((len(words), DIMENSIONS))
vectors[is_spelt] = encoder.reduced([word[1:] for word in words if word.startswith("=")], DIMENSIONS)
# Rare words say more of a statement's topic than common ones.
vectors *= np.log(1 + len(folds) / np.array([1 + len(projects.get(word, ())) for word in words])).clip(0, 4)[:, None]

rows, columns = np.array([(at, column[w]) for at, one in enumerate(statements) for w in one["words"] if w in column]).T
lengths = np.array([len(statement["words"]) for statement in statements])
bag = sparse.csr_matrix(((lengths[rows] + 4.0) ** -0.5, (rows, columns)), shape=(len(statements), len(words)))
parts = [bag * SCALES["words"], measures * SCALES["measures"], bag @ vectors * SCALES["vectors"]]
if args.encoder:
    is_scratch = own_measures[:, own_names.index("scratch")] > 0
    said = encoder.encode(["" if skip else one["text"] for one, skip in zip(statements, is_scratch)])
    required = encoder.encode([turn["requirement"] for turn in turns])[turn_of]
    parts += [said * 1.5, (said * required).sum(1, keepdims=True) * 2]
X = sparse.hstack(parts, format="csr")


def has(sign):
    return np.array([sign in turn["signs"] for turn in turns])


def quoted(sign):
    """Gives each statement's share of the quotations for a sign."""
    shares = np.zeros(len(statements))
    for start, turn in zip(starts, turns):
        places = turn["signs"].get(sign, [])
        shares[[start + place for place in places]] = max(len(places), 1) ** -0.5
    return shares


def statement_examples(sign):
    if sign == "adequacy2":
        return has(sign)[turn_of], quoted("intent2") * 2
    shares = quoted(sign)
    # The model quotes one statement where several would do, so the rest of such a turn says little.
    others = np.where(has(sign)[turn_of], 0.05, 1) * ((sizes / 8) ** -0.5)[turn_of]
    # Most statements are plainly nothing, and a weighted sample of them teaches as much.
    rate = np.where((own_measures[:, own_names.index("scratch")] > 0) & (not sign.startswith("verif")), 0.15, 0.5)
    rate[sizes[turn_of] < 4] = 1
    is_drawn = np.random.default_rng(1).random(len(statements)) < rate
    return shares > 0, np.where(shares > 0, shares * 3, others * is_drawn / rate)


def fit_linear(sign, is_training):
    y, weights = examples[sign]
    kept = is_training[turn_of] & (weights > 0)
    model = LogisticRegression(solver="liblinear", tol=0.01, random_state=1).fit(X[kept], y[kept], weights[kept])
    return np.r_[model.coef_[0], model.intercept_]


def turn_tables(scores):
    """Gives, for each sign, what the second stage sees of each turn. TurnModel.find in src/judge/rules does the same."""
    sums = np.log(np.add.reduceat(expit(scores), starts) + 1e-6)
    whole = np.c_[np.maximum.reduceat(scores, starts), sums, np.log(sizes)]
    best = starts[:, None] + np.array([scores[start:start + size].argmax(0) for start, size in zip(starts, sizes)])
    return [np.c_[whole, scores[best[:, SIGNS.index("intent2" if sign == "adequacy2" else sign)]]] for sign in SIGNS]


def asked(sign):
    """Tells the turns of which a sign is asked. Labelled sentences count only for a sign that runs seldom have."""
    return (~is_sentence | (sign == "dismissal")) & (has("intent2") if sign == "adequacy2" else True)


def fit_turns(sign, known, is_training):
    kept = is_training & asked(sign)
    model = LogisticRegression(C=0.03, max_iter=1000).fit(known[kept], has(sign)[kept])
    return np.r_[model.coef_[0], model.intercept_]


def weights_of(first, second):
    own, of_measures, of_vectors, bias = np.split(first, np.cumsum([part.shape[1] for part in parts]))
    tenths = np.rint((own * SCALES["words"] + vectors @ of_vectors * SCALES["vectors"]) * 10).astype(int)
    return {
        "version": "2",
        "thresholds": thresholds,
        "bias": bias[0].round(3).tolist(),
        "measures": dict(zip(own_names + turn_names, (of_measures * SCALES["measures"]).round(3).tolist())),
        "turns": dict(zip(SIGNS, np.round(second, 4).tolist())),
        "words": {word: " ".join(map(str, row)) for word, row in zip(words, tenths) if abs(row).max() > 1},
    }


examples = {sign: statement_examples(sign) for sign in SIGNS}
trainings = [is_used & (fold_of != fold) for fold in range(FOLDS)] + [is_used]
linears = [np.array([fit_linear(sign, training) for sign in SIGNS]).T for training in trainings]
# The second stage learns from the scores of statements that the first had not seen, as it will meet them in use.
scores = np.zeros((len(statements), len(SIGNS)))
for fold, linear in enumerate(linears[:FOLDS]):
    scores[fold_of[turn_of] == fold] = X[fold_of[turn_of] == fold] @ linear[:-1] + linear[-1]
known = turn_tables(scores)
seconds = [[fit_turns(sign, own, training) for sign, own in zip(SIGNS, known)] for training in trainings]

thresholds = {}
for at, sign in enumerate(SIGNS):
    chances = np.choose(fold_of, [expit(known[at] @ second[at][:-1] + second[at][-1]) for second in seconds[:FOLDS]])
    kept = asked(sign)
    precision, recall, bounds = precision_recall_curve(has(sign)[kept], chances[kept])
    f1 = 2 * precision * recall / (precision + recall + 1e-9)
    thresholds[sign] = THRESHOLDS.get(sign, round(float(bounds[f1[:-1].argmax()].clip(0.3, 0.6)), 2))
    by_set = {name: kept & (sets == name) for name in sorted(set(sets[kept]))}
    areas = [f"{name} {average_precision_score(has(sign)[own], chances[own]):.2f}" for name, own in by_set.items() if has(sign)[own].any()]
    print(f"{sign:14}{has(sign)[kept].sum():5} turns, best F1 {f1.max():.3f}; average precision: {', '.join(areas)}")

if not args.encoder:
    json.dump(folds, open(f"{args.out}/folds.json", "w"))
    for name, first, second in zip([*range(FOLDS), "all"], linears, seconds):
        json.dump(weights_of(first, second), open(f"{args.out}/weights-{name}.json", "w"), separators=(",", ":"))
