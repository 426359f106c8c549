"""Samples from a student's file, and back into one.

A file becomes a `Table` (`splitting` and `rows`; for MATLAB, `script`, `matfile` and `layouts`).
Then `columns` finds its features and label, and `classes` tidies the labels.
"""

from nncourse.reading.read import read_samples
from nncourse.reading.samples import Reading
from nncourse.reading.saved import save_samples

__all__ = ["Reading", "read_samples", "save_samples"]
