"""What a search gives back."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from . import _native, jobs, values
from .expression import Array, Expr, shared

STATUSES = {"OPTIMUM FOUND": "optimal", "SATISFIABLE": "feasible", "UNSATISFIABLE": "infeasible", "UNKNOWN": "unknown"}


def _nested(flat: Iterator[Any], axes: Sequence[Sequence[Any]]) -> Any:
    if not axes:
        return next(flat)
    items = [_nested(flat, axes[1:]) for _ in axes[0]]
    return items if list(axes[0]) == list(range(len(items))) else dict(zip(axes[0], items, strict=True))


class Solution:
    """Values that have passed a verifier. It is false if there are none.

    `solution[x]` is the value of a variable, an expression or a name. An array gives a list if its keys count from
    0, and otherwise a dict.
    """

    def __init__(self, answer: _native.Answer, problem: _native.Problem, model: object) -> None:
        self._answer, self._problem, self._model = answer, problem, model
        self._facts: dict[str, Any] = json.loads(answer.facts())

    def __bool__(self) -> bool:
        return self._answer.has_solution()

    @property
    def objective(self) -> Any:
        """The value of the first goal, with the weight of the broken wishes; `None` without one."""
        return values.read(self._facts.get("objective"))

    def _values(self, text: str, is_array: bool) -> Iterator[Any]:
        return map(values.read, json.loads(self._answer.values(text, is_array)))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if (axes := json.loads(self._problem.declaration(key))) is None:
                raise KeyError(f"there is no variable named {key!r}")
            flat = self._values(key if axes else values.name(key), bool(axes))
            return _nested(flat, [[values.read(it) for it in axis] for axis in axes])
        if not isinstance(key, (Expr, Array)):
            return [self[item] for item in key]
        shared(self._model, key._model)
        if isinstance(key, Expr):
            return next(self._values(str(key), False))
        if len(key._open()) == len(key._axes):
            return self[key._name]
        return _nested((self[item] for item in key), [key.keys()])

    def to_dict(self) -> dict[str, Any]:
        """Every variable and array, by its name."""
        return {name: self[name] for name in self._answer.names()}

    @property
    def tables(self) -> dict[str, Any]:
        """The shown tables by name, or else the variables: data frames, or lists of dicts where pandas is absent."""
        return {table["name"]: _frame(table) for table in json.loads(self._answer.tables())}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as its extension says: `.txt`, `.csv` or `.json`, and a result also as `.xlsx` or `.html`."""
        content = self._answer.file(os.path.splitext(path)[1][1:].lower())
        with open(path, "wb") as file:
            file.write(content)

    def __str__(self) -> str:
        return self._answer.file("txt").decode().rstrip() if self else "no solution"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {' '.join(str(self).split()):.200}>"


def _frame(table: dict[str, Any]) -> Any:
    headers = [values.read(it) for it in table["headers"]]
    rows = [[values.read(it) for it in row] for row in table["rows"]]
    try:
        import pandas
    except ImportError:
        return [dict(zip(headers, row, strict=True)) for row in rows]
    frame = pandas.DataFrame(
        [[float(it) if isinstance(it, Decimal) else it for it in row] for row in rows], columns=headers
    )
    return frame.set_index(headers[0]) if table["isGrid"] else frame


class Goal(NamedTuple):
    """A goal's value in the best solution, and one that no solution can beat."""

    value: Any
    bound: Any
    is_proved: bool


class Result(Solution):
    """The outcome of `Model.solve`, and its solution if it has one."""

    def __init__(self, answer: _native.Answer, problem: _native.Problem, model: object) -> None:
        super().__init__(answer, problem, model)
        #: "optimal", "feasible", "infeasible" or "unknown".
        self.status: str = STATUSES[self._facts["status"]]
        #: False if a limit or Ctrl-C ended the search first.
        self.is_complete: bool = self._facts["complete"]
        #: Whether an independent checker has confirmed the "no" or the optimum, as `check=True` asks.
        self.is_certified: bool = self._facts["certified"]
        self.goals = [Goal(*map(values.read, goal)) for goal in self._facts["goals"]]
        self.bound: Any = self.goals[0].bound if self.goals else None
        self.gap: float | None = self._facts["gap"]
        #: The names of the wishes that the solution breaks.
        self.broken: list[str] = self._facts["broken"]

    def __str__(self) -> str:
        return super().__str__() if self else self.status

    def __repr__(self) -> str:
        return f"<Result {self.status}{f', objective {self.objective}' * bool(self.goals)}>"

    def _repr_html_(self) -> str:
        return self._answer.file("article").decode() if self else f"<p>{html.escape(self.status.capitalize())}</p>"


class Explanation(Solution):
    """Why there is no solution; or else a solution, so that it is true if there is one."""

    def __init__(self, answer: _native.Answer, problem: _native.Problem, model: object) -> None:
        super().__init__(answer, problem, model)
        self.status: str = STATUSES[self._facts["status"]]
        #: False if the search was stopped, and then the conflict may have rules to spare.
        self.is_complete: bool = self._facts["complete"]
        #: The names of rules that cannot hold together.
        self.conflict: list[str] | None = self._facts["conflict"]
        #: The names of rules whose removal leaves a solution.
        self.repair: list[str] | None = self._facts["repair"]
        #: The numbers of a counting argument, as a sentence.
        self.shortfall: str | None = self._facts["shortfall"]
        #: After `why_not`, how much worse the best solution is for what was asked.
        self.cost: Any = values.read(self._facts["cost"])

    def __str__(self) -> str:
        if self.conflict is None:
            price = f", at a cost of {self.cost}" * (self.cost is not None)
            return f"there is a solution{price}" if self else self.status
        opening = "these rules cannot hold together:" if self.conflict else "the domains alone leave no solution"
        return "\n".join([opening, *(f"  {rule}" for rule in self.conflict), *filter(None, [self.shortfall])])

    __repr__ = __str__


class Verdict(Solution):
    """The outcome of `Model.verify`. It is true if the values are a solution."""

    @property
    def violated(self) -> list[str]:
        """The names of the rules and wishes that do not hold."""
        return list(self._facts["violated"])

    def __repr__(self) -> str:
        return f"<Verdict {bool(self)}, violated {self.violated}>"


class Count(int):
    """A number of solutions. If the counting was stopped, it is not `is_exact`, and there are at least this many."""

    is_exact = True

    def __repr__(self) -> str:
        return "at least " * (not self.is_exact) + int.__repr__(self)


class Solutions(Iterator[Solution]):
    """Solutions as they are found. Once they end, `is_complete` says whether they were all."""

    def __init__(self, job: _native.Job, problem: _native.Problem, model: object, limit: int | None) -> None:
        self._job: _native.Job | None = job
        self._problem, self._model, self._left = problem, model, limit
        self.is_complete = False

    def __next__(self) -> Solution:
        if self._job is None or self._left == 0:
            self._job = None
            raise StopIteration
        answer = jobs.wait(self._job)
        if answer.is_last():
            self._job, self.is_complete = None, json.loads(answer.facts())["complete"]
            raise StopIteration
        self._left = self._left and self._left - 1
        return Solution(answer, self._problem, self._model)
