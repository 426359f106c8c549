from scipy.stats import binomtest


def score_interval(mistakes, n):
    return list(binomtest(mistakes, n).proportion_ci(method="wilson"))


def sign_test(wrong_a, wrong_b):
    duels = [a for a, b in zip(wrong_a, wrong_b) if a != b]
    return binomtest(int(sum(duels)), len(duels)).pvalue if duels else 1


EQUIVALENT = {
    "sign_test": {"swap wrong_a and wrong_b": "The test is two-sided."},
}
