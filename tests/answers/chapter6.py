from math import dist


def edited_posteriors(posteriors, rounds):
    powers = [[p ** (2**rounds) for p in row] for row in posteriors]
    return [[p / sum(row) for p in row] for row in powers]


def wilson_survivors(X, y, k):
    def voters(i):
        return sorted(set(range(len(X))) - {i}, key=lambda j: dist(X[i], X[j]))[:k]

    return {i for i in range(len(X)) if round(sum(y[voters(i)]) / k) == y[i]}


def _owner(x, X, store):
    return min(store, key=lambda row: dist(x, X[row]))


def missed_rows(X, y, store):
    return [i for i, x in enumerate(X) if y[_owner(x, X, store)] != y[i]]


def trimmed_store(X, y, store):
    kept = set(store)
    for prototype in store:
        if not missed_rows(X, y, kept - {prototype}):
            kept.remove(prototype)
    return kept


def next_prototypes(X, y, store):
    farthest_first = sorted(
        missed_rows(X, y, store), key=lambda i: -dist(X[i], X[_owner(X[i], X, store)])
    )
    return list({_owner(X[i], X, store): i for i in farthest_first}.values())


EQUIVALENT = {
    "wilson_survivors": {
        "support > k / 2 -> support >= k / 2": "k is odd.",
        "k / 2 -> k // 2": "k is odd.",
        "k / 2 -> (k - 1) / 2": "k is odd.",
    },
    "next_prototypes": {"sorted(added) -> added": "Any order is right."},
}
