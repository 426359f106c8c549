"""Build the course as a website: uv run --group site python tools/site.py OUT

It needs npm, which fetches MathJax. See docs/site.md.
"""

import argparse
import sys
from pathlib import Path

# In place of this folder, whose site.py and notebook.py would hide other modules of those names.
sys.path[0] = str(Path(__file__).parent.parent)

from tools.website import BuildError  # noqa: E402
from tools.website.build import build  # noqa: E402


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="a new folder, or an earlier build")
    parser.add_argument(
        "--chapters", nargs="+", type=int, metavar="N", help="only the chapters with these numbers"
    )
    options = parser.parse_args()
    try:
        build(options.out, options.chapters)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
