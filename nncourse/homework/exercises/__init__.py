"""The exercises, in a module for each chapter."""
