"""The steps of the two labs (chapters 8 and 9), written to hold up on a student's own data."""

# ruff: noqa: F401
from nncourse.lab.comparison import compare, format_comparison, interval, untested
from nncourse.lab.data import gather, supply
from nncourse.lab.design_report import Design, save_design
from nncourse.lab.experiment import Experiment
from nncourse.lab.experiment_report import save_experiment
from nncourse.lab.points import read_points
from nncourse.lab.results import classify, results_folder, save_pictures, save_table
from nncourse.lab.runs import forget
from nncourse.lab.steps import Recipe, class_counts, select, split, spreads
