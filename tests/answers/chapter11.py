import itertools
import math


def most_similar(x, X, k):
    cosines = [sum(x * row) / math.hypot(*x) / math.hypot(*row) for row in X]
    return sorted(range(len(X)), key=lambda j: cosines[j], reverse=True)[:k]


def recall_by_distance(found, true):
    hits = [distance <= max(limits) for row, limits in zip(found, true) for distance in row]
    return sum(hits) / len(hits)


def probed_rows(x, X, centers, probes):
    def cells(point):
        return sorted(range(len(centers)), key=lambda c: math.dist(point, centers[c]))

    return [j for cell in cells(x)[:probes] for j, row in enumerate(X) if cells(row)[0] == cell]


def tables_needed(degrees, bits, recall):
    misses = 1 - (1 - math.radians(degrees) / math.pi) ** bits
    return next(n for n in itertools.count(1) if 1 - misses**n >= recall)


def walk_ends(x, X, links):
    squared = [sum((row - x) ** 2) for row in X]
    return [i for i, around in enumerate(links) if all(squared[j] >= squared[i] for j in around)]


EQUIVALENT = {
    "most_similar": {
        "np.linalg.norm(X, axis=1) * np.linalg.norm(x) -> "
        "np.linalg.norm(X, axis=1) / np.linalg.norm(x)": "The length of x changes no order."
    },
    "walk_ends": {"swap x and X": "Only the length of their difference counts."},
}
