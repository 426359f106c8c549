"""Bring a working folder up to the installed edition of the course, keeping the student's work."""
