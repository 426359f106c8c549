"""Keep one run of a lab apart from the next."""

from typing import Any

# Every variable that the two labs set. The student's own variables and homework are not here.
VARIABLES = """
    path test_path feature_names editing condensing standardize seed recipe given test data X y
    train held_out unit Z view training ks errors unscaled k curves choice edited reference
    classifier stages decisions wrong surface plain_wrong both optimism low high confusion table
    comparison a b p_value duel finished files folder reloaded
    points run D M L i j loneliest dots initial by_links by_pairs by_default
"""


def forget(variables: dict[str, Any]) -> None:
    """Delete the results of the lab's last run from a notebook's `globals()`.

    After a cell fails, Run All may still run later cells. They must find nothing to show or save.

    >>> variables = {"X": [[1]], "my_notes": "keep"}
    >>> forget(variables)
    >>> variables
    {'my_notes': 'keep'}
    """
    for name in VARIABLES.split():
        variables.pop(name, None)
