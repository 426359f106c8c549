"""Each topic's answers by plain loops, with no NumPy and nothing from the package.

Every comparison goes through `ordered` or `below`, which fail on a tie. So these also prove that a
problem has none, and each asserts whatever makes its problem worth working.
"""

from fractions import Fraction
from itertools import combinations, pairwise
from math import dist, hypot, sqrt


def exact(number):
    return Fraction(str(number))


def square(a, b):
    return sum((u - v) ** 2 for u, v in zip(a, b))


def ordered(items, key, first=1):
    """The first few items by their keys, with no tie among them or with the next."""
    items = sorted(items, key=key)
    assert all(key(b) - key(a) > 0.049 for a, b in pairwise(items[: first + 1])), "a tie"
    return items[:first]


def below(a, b):
    assert abs(a - b) > 0.049, "a tie"
    return a < b


def nearest(x, X, numbers, k=1):
    return ordered(numbers, lambda n: square(x, X[n - 1]), k)


def largest(scores):
    return ordered(range(1, len(scores) + 1), lambda n: -scores[n - 1])[0]


def count(labels, c):
    return [labels.count(label) for label in range(1, c + 1)]


def everyone(X):
    return list(range(1, len(X) + 1))


def mean(points):
    return [sum(column) / len(points) for column in zip(*points)]


def discriminants(X, y, x):
    Z = [mean([point for point, label in zip(X, y) if label == i]) for i in (1, 2, 3)]
    values = [(square(x, [0, 0]) - square(x, z)) / 2 for z in Z]
    normal = [a - b for a, b in zip(Z[0], Z[1])]
    constant = -sum(w * middle for w, middle in zip(normal, mean(Z[:2])))
    return sum(Z, []), values, nearest(x, Z, [1, 2, 3])[0], [*normal, constant]


def distances(X, x, variances):
    lists = [
        [dist(x, p) for p in X],
        [abs(x[0] - p[0]) + abs(x[1] - p[1]) for p in X],
        [1 - (x[0] * p[0] + x[1] * p[1]) / hypot(*x) / hypot(*p) for p in X],
        [sqrt(sum((a - b) ** 2 / v for a, b, v in zip(x, p, variances))) for p in X],
    ]
    winners = [largest([-d for d in found]) for found in lists]
    assert len(set(winners)) > 1
    return *lists, winners


def bounds(chances, posteriors):
    assert all(sum(map(exact, row)) == 1 for row in [chances, *posteriors])
    bayes = nn_error = 0
    for chance, row in zip(chances, posteriors):
        for truth, p in enumerate(row, start=1):
            bayes += chance * p * (truth != largest(row))
            nn_error += sum(chance * p * q for guess, q in enumerate(row, 1) if guess != truth)
    c = len(posteriors[0])
    upper = 2 * bayes - c * bayes**2 / (c - 1)
    assert bayes + 0.01 < nn_error < upper - 0.01
    return bayes, nn_error, upper


def vote(X, y, x, k):
    voters = nearest(x, X, everyone(X), k)
    votes = count([y[n - 1] for n in voters], max(y))
    assert max(votes) < k
    return voters, votes, y[voters[0] - 1], largest(votes)


def risk(y, loss):
    risks = [Fraction(sum(row[label - 1] for label in y), len(y)) for row in loss]
    majority, safest = largest(count(y, 3)), largest([-r for r in risks])
    assert majority != safest
    return [Fraction(n, len(y)) for n in count(y, 3)], risks, majority, safest


def weighted(distances, y):
    low, high = min(distances), max(distances)
    inverse, dudani = [0, 0], [0, 0]
    for d, label in zip(distances, y):
        inverse[label - 1] += Fraction(1, d)
        dudani[label - 1] += Fraction(high - d, high - low)
    winners = [largest(count(y, 2)), largest(inverse), largest(dudani)]
    assert len(set(winners)) > 1
    return inverse, dudani, winners


def fuzzy(X, memberships, x, k, m):
    voters = nearest(x, X, everyone(X), k)
    weights = [dist(x, X[n - 1]) ** (-2 / (m - 1)) for n in voters]
    u = [
        sum(w * memberships[n - 1][i] for n, w in zip(voters, weights)) / sum(weights)
        for i in (0, 1)
    ]
    return voters, weights, u, largest(u)


def tree(X, groups, x, k):
    nodes = dict(enumerate([*(a + b for a, b in groups), *sum(groups, [])], start=1))
    children = {0: [1, 2], 1: [3, 4], 2: [5, 6]}
    center = {p: mean([X[n - 1] for n in members]) for p, members in nodes.items()}
    radius = {p: max(dist(X[n - 1], center[p]) for n in nodes[p]) for p in nodes}
    assert all(value.is_integer() for point in center.values() for value in point)
    measured, by_rule_1, by_rule_2 = [], [], []

    def B():
        return min((dist(x, X[n - 1]) for n in measured), default=float("inf"))

    def visit(parent):
        for p in ordered(children[parent], lambda p: dist(x, center[p]), 2):
            if below(B() + radius[p], dist(x, center[p])):
                by_rule_1.append(p)
            elif p in children:
                visit(p)
            else:
                for n in nodes[p]:
                    skip = below(B() + dist(X[n - 1], center[p]), dist(x, center[p]))
                    (by_rule_2 if skip else measured).append(n)

    visit(0)
    assert by_rule_1 and by_rule_2
    (best,) = nearest(x, X, everyone(X), k)
    return [*center[3], radius[3]], measured, sorted(by_rule_1), sorted(by_rule_2), best


def editing(X, y, test, x, k):
    reference = [n for n in everyone(X) if n not in test]
    given = [
        largest(count([y[m - 1] for m in nearest(X[n - 1], X, reference, k)], 2)) for n in test
    ]
    kept = [n for n, label in zip(test, given) if label == y[n - 1]]
    assert kept != test and {y[n - 1] for n in kept} == {1, 2}
    return given, kept, y[nearest(x, X, kept)[0] - 1]


def wilson(X, y, k):
    X, given = [[value] for value in X], []
    for n in everyone(X):
        voters = nearest(X[n - 1], X, [m for m in everyone(X) if m != n], k)
        given.append(largest(count([y[m - 1] for m in voters], 2)))
    dropped = [n for n in everyone(X) if given[n - 1] != y[n - 1]]
    assert dropped
    return given, dropped


def condensing(X, y):
    stores = [[1]]
    while len(stores) < 2 or stores[-1] != stores[-2]:
        store = list(stores[-1])
        for n in everyone(X):
            if n not in store and y[nearest(X[n - 1], X, store)[0] - 1] != y[n - 1]:
                store.append(n)
        stores.append(store)
    assert 2 < len(stores[-1]) < len(X)
    return stores[1], stores[-1], len(stores) - 1


def clustering(X):
    points = everyone(X)
    lists = {j: nearest(X[j - 1], X, points, len(X)) for j in points}

    def loss(i, j):
        return lists[j].index(i) + lists[i].index(j) - 2

    least = {i: min(loss(i, j) for j in points if j != i) for i in points}
    links = [[i, j] for i, j in combinations(points, 2) if loss(i, j) in (least[i], least[j])]

    def merged(clusters, belong_together):
        for p, q in combinations(clusters, 2):
            if belong_together(p, q):
                rest = [cluster for cluster in clusters if cluster not in (p, q)]
                return merged([*rest, sorted(p + q)], belong_together)
        return sorted(clusters)

    def step_5(pairs):
        def a(cluster):
            return max(loss(i, j) for i, j in pairs if i in cluster and j in cluster)

        return merged(
            initial, lambda p, q: min(loss(i, j) for i in p for j in q) <= max(a(p), a(q))
        )

    alone = [[i] for i in points]
    initial = merged(alone, lambda p, q: any(sorted([i, j]) in links for i in p for j in q))
    by_links, by_pairs = step_5(links), step_5(list(combinations(points, 2)))
    assert by_pairs != initial and len(by_links) > 1
    losses = [loss(1, j) for j in points[1:]]
    ranks = [lists[1].index(i) for i in points[1:]]
    widest = [max(loss(i, j) for i, j in combinations(cluster, 2)) for cluster in initial]
    return ranks, losses, links, initial, by_links, widest, by_pairs
