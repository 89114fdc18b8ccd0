"""Functions of many variables, and global rules. Each rule is a condition, which can be negated or combined."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .expression import ATOM, Array, Expr, call, constant, enclosed, owner

Items = Iterable[Any]


def _keyed(items: Items) -> Expr:
    """With its own keys, or else counted from 0."""
    if isinstance(items, (Array, Mapping)):
        return call("keyed", items.keys(), items)
    listed = list(items)
    return call("keyed", range(len(listed)), listed)


def _lengths(durations: Items, present: Items | None) -> Items:
    if present is None:
        return durations
    return [if_then_else(is_there, length, 0) for length, is_there in zip(durations, present, strict=True)]


def total(items: Items) -> Expr:
    """The sum, also of nested lists. Python's own `sum` works too."""
    return call("sum", items)


def count(conditions: Items) -> Expr:
    """How many of them hold."""
    return call("count", conditions)


def minimum(items: Items) -> Expr:
    """The least."""
    return call("min", items)


def maximum(items: Items) -> Expr:
    """The greatest."""
    return call("max", items)


def all_of(conditions: Items) -> Expr:
    """Every one holds."""
    return call("all", conditions)


def any_of(conditions: Items) -> Expr:
    """At least one holds."""
    return call("any", conditions)


def if_then_else(condition: Any, then: Any, otherwise: Any) -> Expr:
    """One value or the other."""
    parts = [constant(part) for part in (condition, then, otherwise)]
    return Expr("(if {} then {} else {})".format(*parts), ATOM, owner(parts))


def element(items: Items, index: Any) -> Expr:
    """The item that a variable chooses, by its key or from 0. If there is none, the condition around it is false."""
    parts = [_keyed(items), constant(index)]
    return Expr("{}[{}]".format(*parts), ATOM, owner(parts))


def all_different(items: Items) -> Expr:
    """No two are equal."""
    return call("all_different", items)


def increasing(items: Items) -> Expr:
    """None is less than the one before."""
    return call("increasing", items)


def lex_less(one: Items, other: Items) -> Expr:
    """The first list comes strictly before the second, as in a dictionary."""
    return call("lex_less", one, other)


def table(items: Items, rows: Iterable[Items]) -> Expr:
    """The items have the values of one of the rows."""
    return constant(items).is_in(rows)


def circuit(successors: Items, *, may_skip: bool = False) -> Expr:
    """Going from each key to its successor makes one tour. With `may_skip`, a key that follows itself is left out."""
    return call("subcircuit" if may_skip else "circuit", _keyed(successors))


def inverse(one: Items, other: Items) -> Expr:
    """`one[i] == j` exactly when `other[j] == i`."""
    return call("inverse", _keyed(one), _keyed(other))


def no_overlap(starts: Items, durations: Items, *, present: Items | None = None) -> Expr:
    """No two tasks run at once. One that is not present, or has no duration, overlaps nothing."""
    return call("no_overlap", starts, _lengths(durations, present))


def cumulative(starts: Items, durations: Items, demands: Items, capacity: Any, *, present: Items | None = None) -> Expr:
    """The running tasks never demand more than the capacity."""
    return call("cumulative", starts, _lengths(durations, present), demands, capacity)


def cardinality(items: Items, counts: Mapping[Any, Any]) -> Expr:
    """Each value of `counts` is the number of items that equal its key."""
    return call("cardinality", items, counts.keys(), counts)


def regular(word: Items, moves: Sequence[Sequence[int]], start: int, accepting: Iterable[int]) -> Expr:
    """An automaton accepts the word. States and letters count from 1, and a move to 0 fails."""
    return call("regular", word, moves, start, enclosed("{", accepting, "}"))
