"""How often Python looks for garbage, in a process that is fsrank's alone."""

import atexit
import gc


def collect_seldom() -> None:
    """Importing makes many objects and little garbage, and on the way out none matters."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
