import numpy as np


def merge_numbers(L, p, q):
    p, q = np.array(p) - 1, np.array(q) - 1
    return [int(L[p][:, q].min()), max(int(np.tril(L[c][:, c], -1).max()) for c in (p, q))]


EQUIVALENT = {"merge_numbers": {"swap p and q": "Both sides of the test are symmetric."}}
