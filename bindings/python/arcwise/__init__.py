"""A constraint solver that checks every answer.

>>> import arcwise
>>> model = arcwise.Model()
>>> x, y = model.integer("x", 1, 9), model.integer("y", 1, 9)
>>> model.add(x + y == 10)
>>> model.maximize(x * y)
>>> model.solve()[x]
5
"""

from . import sudoku
from ._native import VERSION, Error, Stopped
from .expression import Array, Expr
from .model import Model, load, loads, rank3
from .results import Count, Explanation, Goal, Result, Solution, Solutions, Verdict
from .rules import (
    all_different,
    all_of,
    any_of,
    cardinality,
    circuit,
    count,
    cumulative,
    element,
    if_then_else,
    increasing,
    inverse,
    lex_less,
    maximum,
    minimum,
    no_overlap,
    regular,
    table,
    total,
)

__version__ = VERSION
__all__ = [
    "Array",
    "Count",
    "Error",
    "Explanation",
    "Expr",
    "Goal",
    "Model",
    "Result",
    "Solution",
    "Solutions",
    "Stopped",
    "Verdict",
    "all_different",
    "all_of",
    "any_of",
    "cardinality",
    "circuit",
    "count",
    "cumulative",
    "element",
    "if_then_else",
    "increasing",
    "inverse",
    "lex_less",
    "load",
    "loads",
    "maximum",
    "minimum",
    "no_overlap",
    "rank3",
    "regular",
    "sudoku",
    "table",
    "total",
]
