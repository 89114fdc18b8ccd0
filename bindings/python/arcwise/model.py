"""A model: variables, rules and goals, and the questions to ask of it."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from . import _native, jobs, network, values
from .expression import ATOM, Array, Expr, constant, enclosed, shared
from .results import Count, Explanation, Result, Solution, Solutions, Verdict

#: A number of places, which count from 0, or the keys themselves.
Axis = int | Iterable[Any]
#: An earlier solution, values by their variables or names, or the path of a saved plan.
Plan = Solution | Mapping[Any, Any] | str | os.PathLike[str]


def _keys(axis: Axis) -> Sequence[Any]:
    axis = values.plain(axis)
    if isinstance(axis, (int, range)):
        return range(axis) if isinstance(axis, int) else axis
    if isinstance(axis, str):
        raise TypeError(f"expected a number of places or a list of keys, found {axis!r}")
    keys = [values.plain(key) for key in axis]
    if len(set(keys)) < len(keys):
        raise ValueError("the keys of an array must differ")
    return keys


def _set(keys: Iterable[Any]) -> str:
    return str(constant(keys) if isinstance(keys, range) and keys.step > 0 else enclosed("{", keys, "}"))


def _cells(key: Any, value: Any) -> Iterator[str]:
    """A line for each variable."""
    if isinstance(key, Array):
        items = value.items() if hasattr(value, "items") else zip(key.keys(), value, strict=True)
        for own, item in items:
            yield from _cells(key[own], item)
    else:
        value = values.plain(value)
        text = values.string(value) if isinstance(value, str) else values.cell(value).strip('"')
        yield f"{key} = {text}\n"


class Model:
    """A problem, empty at first. `load` and `loads` give one that has been read, and more can be added to that too.

    Wherever a rule is expected, a string in the modelling language will do. What is wrong with a rule is raised as an
    `Error` by the first question that is asked.
    """

    def __init__(self, name: str = "model") -> None:
        self._name, self._source, self._format = name, b"", "model"
        self._given: list[tuple[str, str]] = []
        self._lines: list[str] = []
        self._goals: list[str] = []
        self._names: set[str] = set()
        self._warned: set[str] = set()
        self._read: tuple[tuple[int, int], _native.Problem] | None = None

    def _declare(self, name: str, domain: str, axes: Sequence[Axis]) -> Any:
        if name in self._names:
            raise ValueError(f"the name {name!r} is taken")
        text, keys = values.name(name), [_keys(axis) for axis in axes]
        dimensions = f"[{', '.join(map(_set, keys))}]" if keys else ""
        self._lines.append(f"var {text}{dimensions} in {domain}")
        self._names.add(name)
        return Array(name, keys, self) if keys else Expr(text, ATOM, self)

    def integer(self, name: str, low: Any, high: Any, *, step: Any = None) -> Expr:
        """A variable from `low` to `high`, both included. The ends may also be decimals, times, dates or durations."""
        variable: Expr = self._declare(name, self._range(low, high, step), ())
        return variable

    def integers(self, name: str, low: Any, high: Any, axis: Axis, *axes: Axis, step: Any = None) -> Array:
        """An array of them, as in `integers("start", 0, 99, jobs.index)` or `integers("cell", 1, 9, 9, 9)`."""
        array: Array = self._declare(name, self._range(low, high, step), (axis, *axes))
        return array

    @staticmethod
    def _range(low: Any, high: Any, step: Any) -> str:
        return f"{constant(low)}..{constant(high)}" + ("" if step is None else f" by {constant(step)}")

    def boolean(self, name: str) -> Expr:
        """A variable that is true or false."""
        variable: Expr = self._declare(name, "bool", ())
        return variable

    def booleans(self, name: str, axis: Axis, *axes: Axis) -> Array:
        """An array of them."""
        array: Array = self._declare(name, "bool", (axis, *axes))
        return array

    def choice(self, name: str, options: Iterable[Any]) -> Expr:
        """A variable that takes one of these strings or numbers."""
        variable: Expr = self._declare(name, _set(options), ())
        return variable

    def choices(self, name: str, options: Iterable[Any], axis: Axis, *axes: Axis) -> Array:
        """An array of them."""
        array: Array = self._declare(name, _set(options), (axis, *axes))
        return array

    def __getitem__(self, name: str) -> Any:
        """The variable or array of this name. In a Boolean problem the names are `x1`, `x2` and so on."""
        if (axes := json.loads(self._problem().declaration(name))) is None:
            raise KeyError(f"there is no variable named {name!r}")
        keys = [[values.read(key) for key in axis] for axis in axes]
        return Array(name, keys, self) if keys else Expr(values.name(name), ATOM, self)

    def _text(self, term: Any) -> str:
        if isinstance(term, str):
            return term
        term = constant(term)
        if term._model is not self:
            shared(self, term._model)
        return str(term)

    def _rules(self, rules: Any) -> Iterator[str]:
        if isinstance(rules, (Expr, str)) or not isinstance(rules, Iterable):
            yield self._text(rules)
        else:
            for rule in rules:
                yield from self._rules(rule)

    @staticmethod
    def _label(name: str | None) -> str:
        return "" if name is None else values.string(name).replace("{", "{{").replace("}", "}}") + ": "

    def add(self, rules: Any, name: str | None = None) -> None:
        """Requires a condition, or each of many. Explanations call it by its name."""
        if name is None and isinstance(rules, Expr) and rules._model is self:
            self._lines.append(str(rules))
        else:
            self._lines += [self._label(name) + rule for rule in self._rules(rules)]

    def prefer(self, rules: Any, weight: Any = 1, name: str | None = None) -> None:
        """Wishes for a condition, or for each of many. Each that is broken worsens the first goal by its weight."""
        self._lines += [f"{self._label(name)}prefer ({rule}) weight {constant(weight)}" for rule in self._rules(rules)]

    def minimize(self, goal: Any) -> None:
        """Adds a goal. A later one decides among the solutions that are best by those before it."""
        self._goals.append(f"minimize ({self._text(goal)})")

    def maximize(self, goal: Any) -> None:
        """Adds a goal, as `minimize` does."""
        self._goals.append(f"maximize ({self._text(goal)})")

    def show(self, name: str, table: Any) -> None:
        """Names a table for `Solution.tables`: an array, an expression, a dict of columns, or a list of records."""
        columns = table if isinstance(table, Mapping) else values.columns(table)
        if columns is None:
            text = values.name(table._name) if isinstance(table, Array) and not any(table._fixed) else self._text(table)
            self._lines.append(f"show {values.name(name)} = {text}")
            return
        lists = {str(header): list(column) for header, column in columns.items()}
        if len(lengths := set(map(len, lists.values()))) != 1:
            raise ValueError("a table needs columns of one length")
        names = {header: values.name(f"{name}: {header}") for header in lists}
        cells = ", ".join(f"{values.string(header)}: {own}[`the row`]" for header, own in names.items())
        self._lines += [f"let {names[header]} = {self._text(column)}" for header, column in lists.items()]
        self._lines.append(f"show {values.name(name)} = {{{cells}}} for `the row` in 1..{lengths.pop()}")

    def _problem(self, asked: Any = ()) -> _native.Problem:
        rules, size = list(self._rules(asked)), (len(self._lines), len(self._goals))
        if not rules and self._read is not None and self._read[0] == size:
            return self._read[1]
        added = "\n".join([*self._lines, ", then ".join(self._goals)]).strip()
        request = {
            "name": self._name,
            "format": self._format or None,
            "given": self._given,
            "added": added,
            "rules": rules,
        }
        problem = _native.Problem(self._source, json.dumps(request))
        for warning in problem.warnings():
            if warning not in self._warned:
                self._warned.add(warning)
                warnings.warn(warning.removeprefix("warning: "), stacklevel=3)
        if not rules:
            self._read = (size, problem)
        return problem

    def _plan(self, plan: Plan) -> bytes:
        if isinstance(plan, Solution):
            return plan._answer.file("json")
        if isinstance(plan, Mapping):
            cells = (_cells(self[key] if isinstance(key, str) else key, value) for key, value in plan.items())
            return "".join(line for lines in cells for line in lines).encode()
        with open(plan, "rb") as file:
            return file.read()

    @staticmethod
    def _selected(variables: Iterable[Any]) -> list[str]:
        def text(it: Any) -> str:
            return f"{it._text}[{', '.join(key or '*' for key in it._fixed)}]" if isinstance(it, Array) else str(it)

        return [text(it) for it in ([variables] if isinstance(variables, (Array, Expr, str)) else variables)]

    def solve(
        self,
        *,
        timeout: float | None = None,
        assume: Any = (),
        start: Plan | None = None,
        changes: str = "free",
        keep: Any = (),
        on_better: Callable[[Solution], object] | None = None,
        gap: float | None = None,
        target: Any = None,
        stall: float | None = None,
        check: bool = False,
        max_csp: bool = False,
        threads: int = 0,
        seed: int = 0,
    ) -> Result:
        """Finds a solution, or the best. Ctrl-C ends the search as `timeout` does, and keeps the best so far.

        `assume` adds rules for this call alone. `start` is a solution to begin from, whole or in part; the variables in
        `keep` stay as they are there, and with `changes="first"` or `"last"` the fewest changes are that goal.
        `on_better` gets each better solution, and may return False to stop. `gap`, `target` and `stall` also stop
        early. `check` has a "no" or an optimum certified. `max_csp` satisfies the most of a Boolean problem.
        """
        if start is None and (changes != "free" or self._selected(keep)):
            raise ValueError("`changes` and `keep` need a `start`")
        problem, plan = self._problem(assume), b"" if start is None else self._plan(start)
        request = {
            "task": "solve",
            "timeout": timeout,
            "threads": threads,
            "seed": seed,
            "check": check,
            "max": max_csp,
        }
        request |= {"gap": gap, "stall": stall, "target": None if target is None else values.cell(target).strip('"')}
        request |= {"reports": on_better is not None, "changes": changes if plan else None}
        job = jobs.start(problem, {**request, "keep": self._selected(keep)}, plan)
        answer = jobs.finish(job, lambda it: on_better and on_better(Solution(it, problem, self)), keeps=True)
        return Result(answer, problem, self)

    def solutions(
        self,
        *,
        limit: int | None = None,
        distinct: Any = (),
        optimal: bool = False,
        assume: Any = (),
        timeout: float | None = None,
        threads: int = 0,
    ) -> Solutions:
        """Goes through the solutions: all, or the `optimal` ones, or those that differ in the `distinct` variables."""
        problem = self._problem(assume)
        request = {"task": "list", "timeout": timeout, "threads": threads, "optimal": optimal}
        return Solutions(jobs.start(problem, {**request, "distinct": self._selected(distinct)}), problem, self, limit)

    def count(
        self,
        *,
        limit: int | None = None,
        distinct: Any = (),
        optimal: bool = False,
        assume: Any = (),
        timeout: float | None = None,
        threads: int = 0,
    ) -> Count:
        """Counts what `solutions` would give."""
        request = {"task": "count", "timeout": timeout, "threads": threads, "optimal": optimal, "limit": limit}
        job = jobs.start(self._problem(assume), {**request, "distinct": self._selected(distinct)})
        facts = json.loads(jobs.finish(job).facts())
        count = Count(facts["count"], 16)
        count.is_exact = facts["complete"]
        return count

    def explain(self, *, timeout: float | None = None) -> Explanation:
        """Finds rules that cannot hold together, with none to spare; or else a solution."""
        return self.why_not((), timeout=timeout)

    def why_not(self, rules: Any, *, timeout: float | None = None) -> Explanation:
        """Says which rules forbid these conditions, or else what they cost."""
        problem = self._problem(rules)
        return Explanation(
            jobs.finish(jobs.start(problem, {"task": "explain", "timeout": timeout}), keeps=True), problem, self
        )

    def core(self, assumptions: Iterable[Any], *, timeout: float | None = None) -> list[Any] | None:
        """Some of these conditions that cannot hold with the rules, with none to spare; `None` if all can."""
        listed = list(assumptions)
        problem = self._problem([f"all({self._text(it)}, true)" for it in listed] or [True])
        facts = json.loads(jobs.finish(jobs.start(problem, {"task": "core", "timeout": timeout})).facts())
        if facts["status"] == "UNKNOWN":
            raise _native.Stopped("the search was stopped")
        return None if facts["conflict"] is None else [listed[place] for place in facts["conflict"]]

    def verify(self, plan: Plan) -> Verdict:
        """Checks values for all the variables, or a saved plan, without any search."""
        problem = self._problem()
        return Verdict(jobs.finish(jobs.start(problem, {"task": "verify"}, self._plan(plan))), problem, self)

    def dumps(self, format: str = "model") -> str:
        """The problem as "model", "csp", "cnf" or "xml", with the same number of solutions."""
        text, notes = self._problem().write(format)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return text

    def __repr__(self) -> str:
        return "<Model of {:,} variables and {:,} rules>".format(*json.loads(self._problem().network())["size"])

    def _repr_html_(self) -> str:
        return network.draw(json.loads(self._problem().network()))


def _read(name: str, source: bytes, data: Mapping[str, Any] | None, format: str) -> Model:
    model = Model(name)
    model._source, model._format = source, format
    model._given = [(key, values.given(value)) for key, value in (data or {}).items()]
    model._problem()
    return model


def load(path: str | os.PathLike[str], data: Mapping[str, Any] | None = None, *, format: str = "") -> Model:
    """Reads a file in any format that arcwise reads.

    `data` replaces a model's `let`s and `data` names with numbers, strings, lists, dicts or NumPy arrays, and its
    tables or CSV files with data frames or lists of records.
    """
    with open(path, "rb") as file:
        return _read(os.fspath(path), file.read(), data, format)


def loads(text: str, data: Mapping[str, Any] | None = None, *, format: str = "") -> Model:
    """Reads a problem from text, as `load` does from a file."""
    return _read("<text>", text.encode(), data, format)


def rank3(constraints: Iterable[tuple[int, Iterable[int]]]) -> Model:
    """A Boolean problem from relations and their variables, which count from 1: `rank3([(22, [1, 2, 3])])`."""
    lines = (f"{relation:d}: {''.join(f'{variable:d} ' for variable in scope)}0\n" for relation, scope in constraints)
    return loads("".join(lines), format="csp")
