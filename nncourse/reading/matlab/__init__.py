"""MATLAB scripts and .mat files: from their variables to a table."""
