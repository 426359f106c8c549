import math


def nearest_distance(x, X):
    return min(math.dist(x, row) for row in X)


EQUIVALENT = {
    "nearest_distance": {
        "swap x and X": "Only the length of their difference counts.",
        "X - x -> x - X": "It is squared.",
    },
}
