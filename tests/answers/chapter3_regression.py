from statistics import fmean


def regression_errors(y, rows):
    return [
        fmean((fmean(y[row[:k]]) - value) ** 2 for row, value in zip(rows, y))
        for k in range(1, len(rows[0]) + 1)
    ]


EQUIVALENT = {
    "regression_errors": {
        "predictions - y[:, None] -> y[:, None] - predictions": "The difference is squared."
    }
}
