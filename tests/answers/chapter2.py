from itertools import count, product

import numpy as np
from scipy.spatial import ConvexHull
from scipy.stats import binom


def samples_needed(ball, miss):
    return next(n for n in count(1) if (1 - ball) ** n <= miss)


def table_errors(priors, likelihoods):
    bayes = nearest = 0
    for row in likelihoods:
        joint = [prior * chance for prior, chance in zip(priors, row)]
        bayes += sum(joint) - max(joint)
        pairs = product(enumerate(joint), repeat=2)
        nearest += sum(a * b for (i, a), (j, b) in pairs if i != j) / sum(joint)
    return [bayes, nearest]


def doubtful_zone(bayes_error, nn_error):
    width = 2 * bayes_error**2 / (2 * bayes_error - nn_error)
    return np.array([width, bayes_error / width])


def majority_risk(r, k):
    return sum(p * binom.cdf(k // 2, k, p) for p in (r, 1 - r))


def concave_roof(r, risk):
    feet = [(r[0], min(risk) - 1), (r[-1], min(risk) - 1)]
    corners = sorted(i for i in ConvexHull([*zip(r, risk), *feet]).vertices if i < len(r))
    return list(np.interp(r, r[corners], risk[corners]))


EQUIVALENT = {
    "table_errors": {
        "swap priors and likelihoods": "They are only multiplied.",
        "chances @ (1 - posteriors.max(axis=1)) -> "
        "(1 - posteriors.max(axis=1)) @ chances": "A dot product commutes.",
        "chances @ (1 - np.sum(posteriors ** 2, axis=1)) -> "
        "(1 - np.sum(posteriors ** 2, axis=1)) @ chances": "A dot product commutes.",
    },
    "majority_risk": {
        "k // 2 -> (k - 1) // 2": "k is odd.",
        "k + 1 -> k + 1 + 1": "comb(k, k + 1) is 0.",
        "k + 1 -> k + 2": "comb(k, k + 1) is 0.",
    },
    "concave_roof": {
        "a + 2 -> a - 2": "From two points up, each added chord is empty or tried anyway.",
        "a + 2 -> a + 1": "A chord between neighbors passes over no point.",
    },
}
