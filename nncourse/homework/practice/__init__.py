"""Endless hand problems with worked solutions. `topics/` has a generator for each kind."""

from nncourse.homework.practice.exam import mock_exam
from nncourse.homework.practice.problem import practice

__all__ = ["mock_exam", "practice"]
