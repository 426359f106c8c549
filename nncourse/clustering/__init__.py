"""Neighbor-function clustering (chapter 7). Steps 1 to 3 are in `ranks`, 4 and 5 in `lecture`."""

from nncourse.clustering.model import Merge, NeighborFunctionClustering
from nncourse.clustering.ranks import Matrices, matrices
from nncourse.clustering.worked import MergeTest, merge_tests

__all__ = [
    "Matrices",
    "Merge",
    "MergeTest",
    "NeighborFunctionClustering",
    "matrices",
    "merge_tests",
]
