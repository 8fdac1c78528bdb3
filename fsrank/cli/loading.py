"""From a command's file and options to a `Problem`."""

from pathlib import Path

from fsrank.cli.printing import print_notes
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.io.files import read_file


def load_problem(file: Path, options: InputOptions) -> Problem:
    """Read and prepare the file, and say what was decided or left out."""
    problem = prepare(read_file(file, options))
    print_notes(problem.notes)
    return problem
