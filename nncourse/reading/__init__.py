"""Samples from a student's file, and back into one.

Each file becomes a `Table` (`formats`), and several are joined (`several`).
Then `columns` finds its features and label, and `classes` tidies the labels.
"""

from nncourse.reading.read import read_samples
from nncourse.reading.samples import Reading
from nncourse.reading.saved import save_samples

__all__ = ["Reading", "read_samples", "save_samples"]
