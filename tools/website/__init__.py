"""The parts of tools/site.py. `build.py` puts them together."""


class BuildError(Exception):
    """A fault that the person who builds the site can mend. The message says how."""
