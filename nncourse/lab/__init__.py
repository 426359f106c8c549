"""The steps of the design lab (chapter 8), written to hold up on any labeled data."""

# ruff: noqa: F401
from nncourse.lab.comparison import compare, format_comparison, interval
from nncourse.lab.results import results_folder, save_pictures, save_table
from nncourse.lab.steps import class_counts, select, split, spreads
