import heapq
import itertools
import math


def describe_node(samples):
    center = [sum(column) / len(samples) for column in zip(*samples)]
    return [center, max(math.dist(sample, center) for sample in samples)]


def skipped_nodes(x, centers, radii, measured, k):
    gaps = [math.dist(x, center) - radius for center, radius in zip(centers, radii)]
    return [sum(distance < gap for distance in measured) >= k for gap in gaps]


def worst_shortcut(D):
    triples = itertools.product(range(len(D)), repeat=3)
    return max(D[a][c] - (D[a][b] + D[b][c]) for a, b, c in triples)


def ring_bounds(to_query, stored):
    return [max(max(a - b, b - a) for a, b in zip(to_query, row)) for row in stored]


def guided_search(x, X, bounds, k):
    # Best first: a sample leaves the queue once with its bound, and again with its distance.
    queue, rows, count = sorted((bound, i, False) for i, bound in enumerate(bounds)), [], 0
    while len(rows) < k:
        _, i, is_measured = heapq.heappop(queue)
        if is_measured:
            rows.append(i)
        else:
            heapq.heappush(queue, (math.dist(x, X[i]), i, True))
            count += 1
    return rows, count


EQUIVALENT = {
    "skipped_nodes": {"swap x and centers": "Only the length of their difference counts."},
    "worst_shortcut": {
        "D[:, None, :] - D[:, :, None] -> D[:, :, None] - D[:, None, :]": "D is symmetric."
    },
    "ring_bounds": {"swap to_query and stored": "Only the size of their difference counts."},
    "guided_search": {"bounds[row] > B -> bounds[row] >= B": "There are no ties."},
}
