from itertools import combinations


def pair_loss(X, i, j):
    others = [x for row, x in enumerate(X) if row not in (i, j)]
    squared = sum((X[i] - X[j]) ** 2)
    return sum(sum((x - X[end]) ** 2) < squared for x in others for end in (i, j))


def least_loss_pairs(L):
    rows = range(len(L))
    return {(min(i, j), max(i, j)) for i in rows for j in rows if L[i][j] == min(L[i])}


def connected_labels(n, links):
    parent = list(range(n))

    def root(i):
        return i if parent[i] == i else root(parent[i])

    for i, j in links:
        parent[root(i)] = root(j)
    return [100 - root(i) for i in range(n)]


def merged_labels(L, links, initial):
    labels = list(initial)
    for _ in range(len(set(initial))):
        for i, j in combinations(range(len(L)), 2):
            ends = labels[i], labels[j]
            if ends[0] != ends[1] and any(
                L[i, j] <= L[u, v] for u, v in links if labels[u] in ends
            ):
                labels = [ends[1] if label == ends[0] else label for label in labels]
    return labels


def witnessed_pairs(M, t, k, needed):
    return [
        [i, j]
        for j in range(len(M))
        for i in range(j)
        if M[i, j] + M[j, i] - 2 <= t and sum(max(a, b) <= k for a, b in zip(M[i], M[j])) >= needed
    ]


EQUIVALENT = {
    "pair_loss": {"swap i and j": "The loss is symmetric."},
    "least_loss_pairs": {
        "axis=1 -> axis=0": "L is symmetric.",
        "keepdims=True -> keepdims=False": "L is symmetric.",
        "i < j -> i <= j": "The diagonal is never a row's least entry.",
    },
    "merged_labels": {
        "p < q -> p > q": "γ is symmetric.",
        "ready[0] -> ready[-1]": "The order of the merges does not matter.",
    },
}
