"""A solver for CPMpy. Importing this registers it, for `model.solve(solver="arcwise")`."""

from __future__ import annotations

import json
import operator
import time
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint
from cpmpy.expressions.utils import flatlist, is_any_list, is_bool, is_int
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.solvers.utils import SolverLookup
from cpmpy.transformations.decompose_global import decompose_in_tree, decompose_objective
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.negation import push_down_negation, push_down_negation_objective
from cpmpy.transformations.normalize import toplevel_list
from cpmpy.transformations.safening import no_partial_functions, safen_objective

from . import _native, rules
from .expression import PRODUCT, Expr, call, constant
from .model import Model
from .results import Solution

STATUSES = {
    "optimal": ExitStatus.OPTIMAL,
    "feasible": ExitStatus.FEASIBLE,
    "infeasible": ExitStatus.UNSATISFIABLE,
    "unknown": ExitStatus.UNKNOWN,
}


def _ends(starts: list[Expr], lengths: list[Expr], ends: list[list[Expr]], present: list[Expr] | None) -> list[Expr]:
    """Where a scheduling rule lists the ends, each follows from its task's start."""
    found = [start + length == end for own in ends for start, length, end in zip(starts, lengths, own, strict=True)]
    return (
        found if present is None else [is_there.implies(rule) for is_there, rule in zip(present, found, strict=False)]
    )


def _cumulative(starts: list[Expr], lengths: list[Expr], *rest: Any, present: list[Expr] | None = None) -> Expr:
    *ends, demands, capacity = rest
    if present is not None:
        demands = [rules.if_then_else(is_there, demand, 0) for is_there, demand in zip(present, demands, strict=True)]
    return rules.all_of(
        [rules.cumulative(starts, lengths, demands, capacity, present=present), _ends(starts, lengths, ends, present)]
    )


def _no_overlap(starts: list[Expr], lengths: list[Expr], *ends: list[Expr], present: list[Expr] | None = None) -> Expr:
    return rules.all_of(
        [rules.no_overlap(starts, lengths, present=present), _ends(starts, lengths, list(ends), present)]
    )


# These take conditions, and all the others take numbers.
LOGICAL: dict[str, Callable[..., Expr]] = {
    "and": lambda *items: rules.all_of(items),
    "or": lambda *items: rules.any_of(items),
    "not": operator.invert,
    "->": Expr.implies,
    "xor": lambda *items: reduce(operator.xor, items),
    "ite": rules.if_then_else,
}
NUMERIC: dict[str, Callable[..., Expr]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "sum": lambda *items: rules.total(items),
    "wsum": lambda weights, items: rules.total(map(operator.mul, weights, items)),
    "sub": operator.sub,
    "-": operator.neg,
    "mul": operator.mul,
    "div": lambda one, other: one._join(" div ", other, PRODUCT),
    "mod": lambda one, other: one._join(" mod ", other, PRODUCT),
    "abs": abs,
    "min": lambda *items: rules.minimum(items),
    "max": lambda *items: rules.maximum(items),
    "element": rules.element,
    "count": lambda items, value: rules.count(item == value for item in items),
    "indomain": Expr.is_in,
    "alldifferent": lambda *items: rules.all_different(items),
    "increasing": lambda *items: rules.increasing(items),
    "decreasing": lambda *items: rules.increasing(items[::-1]),
    "circuit": lambda *items: rules.circuit(items),
    "inverse": rules.inverse,
    "table": rules.table,
    "negative_table": lambda items, rows: ~rules.table(items, rows),
    "lex_less": rules.lex_less,
    "lex_lesseq": lambda one, other: ~rules.lex_less(other, one),
    "cumulative": _cumulative,
    "no_overlap": _no_overlap,
}
OPTIONAL: dict[str, Callable[..., Expr]] = {"cumulative_optional": _cumulative, "no_overlap_optional": _no_overlap}


class CPM_arcwise(SolverInterface):
    """arcwise takes nested expressions and reified global rules as they are, so only unknown globals are decomposed.

    `solve` passes further keywords, such as `threads`, `seed` or `check`, on to `arcwise.Model.solve`.
    """

    supported_global_constraints = frozenset([*LOGICAL, *NUMERIC, *OPTIONAL, "gcc", "regular"])
    supported_reified_global_constraints = supported_global_constraints

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str:
        return _native.VERSION

    def __init__(self, cpm_model: Any = None, subsolver: None = None) -> None:
        self._model = Model()
        self._places: dict[str, int] = {}
        self._hints: dict[Expr, int | bool] = {}
        self._refuted: list[Any] | None = None
        self.objective_: Any = None
        super().__init__(name="arcwise", cpm_model=cpm_model, subsolver=subsolver)

    @property
    def native_model(self) -> Model:
        return self._model

    def solver_var(self, cpm_var: Any) -> Any:
        if isinstance(cpm_var, NegBoolView):
            return ~self.solver_var(cpm_var._bv)
        if not isinstance(cpm_var, _NumVarImpl):
            if is_int(cpm_var):
                return cpm_var
            raise NotImplementedError(f"Not a known var {cpm_var}")
        if cpm_var.name not in self._varmap:
            name = f"v{self._places.setdefault(cpm_var.name, len(self._model._names))}"
            is_truth = cpm_var.is_bool()
            self._varmap[cpm_var.name] = (
                self._model.boolean(name) if is_truth else self._model.integer(name, cpm_var.lb, cpm_var.ub)
            )
        return self._varmap[cpm_var.name]

    def _number(self, term: Any) -> Any:
        if is_any_list(term):
            return [self._number(item) for item in term]
        if isinstance(term, BoolVal) or is_bool(term):
            return constant(int(term))
        own = self._expression(term)
        return own + 0 if isinstance(term, Expression) and term.is_bool() else own

    def _expression(self, term: Any) -> Expr:
        if isinstance(term, _NumVarImpl):
            variable: Expr = self.solver_var(term)
            return variable
        if isinstance(term, BoolVal) or not isinstance(term, Expression):
            return constant(bool(term) if isinstance(term, BoolVal) else term)
        if isinstance(term, DirectConstraint):
            return constant(term.callSolver(self, rules))
        if term.name in LOGICAL:
            return LOGICAL[term.name](*map(self._expression, term.args))
        if term.name in ("==", "!=") and all(isinstance(it, Expression) and it.is_bool() for it in term.args):
            return NUMERIC[term.name](*map(self._expression, term.args))
        if term.name in OPTIONAL:
            return OPTIONAL[term.name](
                *self._number(term.args[:-1]), present=list(map(self._expression, term.args[-1]))
            )
        if term.name == "gcc":
            return self._cardinality(term)
        if term.name == "regular":
            return self._regular(*term.args)
        if term.name not in NUMERIC:
            raise NotSupportedError(f"arcwise does not know the expression {term.name}")
        return NUMERIC[term.name](*self._number(term.args))

    def _cardinality(self, term: Any) -> Expr:
        items, counted, counts = (
            self._number(term.args[0]),
            [int(it) for it in term.args[1]],
            self._number(term.args[2]),
        )
        closed = [item.is_in(counted) for item in items if term.closed]
        return rules.all_of([call("cardinality", items, counted, counts), closed])

    def _regular(self, word: Any, moves: list[tuple[Any, int, Any]], start: Any, accepting: list[Any]) -> Expr:
        named = dict.fromkeys([start, *accepting, *(state for move in moves for state in move[::2])])
        states = {state: number for number, state in enumerate(named, 1)}
        least, most = min(move[1] for move in moves), max(move[1] for move in moves)
        rows = [[0] * (most - least + 1) for _ in states]
        for state, letter, following in moves:
            rows[states[state] - 1][letter - least] = states[following]
        letters = [item + (1 - least) for item in self._number(word)]
        return rules.regular(letters, rows, states[start], [states[state] for state in accepting])

    def transform(self, cpm_expr: Any) -> Any:
        known = self.supported_global_constraints
        constraints = push_down_negation(no_partial_functions(toplevel_list(cpm_expr)))
        return decompose_in_tree(constraints, supported=known, supported_reified=known, csemap=self._csemap)

    def add(self, cpm_expr: Any) -> CPM_arcwise:
        get_variables(cpm_expr, collect=self.user_vars)
        self._post(cpm_expr)
        return self

    __add__ = add

    def _post(self, cpm_expr: Any) -> None:
        self._model.add([self._expression(constraint) for constraint in self.transform(cpm_expr)])

    def objective(self, expr: Any, minimize: bool) -> None:
        if not isinstance(expr, Expression) and not is_int(expr):
            raise NotSupportedError("arcwise takes an objective of integers")
        get_variables(expr, collect=self.user_vars)
        known, (goal, guards) = self.supported_global_constraints, safen_objective(expr)
        goal = push_down_negation_objective(goal)
        goal, definitions = decompose_objective(goal, supported=known, supported_reified=known, csemap=self._csemap)
        self._post([*guards, *definitions])
        self.objective_ = expr
        self._model._goals.clear()
        self._model._read = None
        (self._model.minimize if minimize else self._model.maximize)(self._number(goal))

    def has_objective(self) -> bool:
        return self.objective_ is not None

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        self._hints = {}
        variables, hinted = flatlist(cpm_vars), flatlist(vals)
        if len(variables) != len(hinted):
            raise ValueError("Variables and values must have the same size for hinting")
        for variable, value in zip(variables, hinted, strict=True):
            if isinstance(variable, NegBoolView):
                variable, value = variable._bv, not value
            if variable.lb <= value <= variable.ub:
                self._hints[self.solver_var(variable)] = bool(value) if variable.is_bool() else int(value)

    def _adopt(self, solution: Solution | None, display: Any = None) -> None:
        found = json.loads(solution._answer.all()) if solution else None
        for variable in self.user_vars:
            variable._value = None if found is None else found[self._places[variable.name]]
        self.objective_value_ = solution.objective if solution and self.has_objective() else None
        if self.objective_value_ is None and found is not None and self.has_objective():
            self.objective_value_ = int(self.objective_.value())
        self.print_display(display)

    def _begin(self, time_limit: float | None, assumptions: Iterable[Any] | None) -> list[Any]:
        if time_limit is not None and time_limit <= 0:
            raise ValueError("Time limit must be positive")
        assumed = list(assumptions if assumptions is not None else [])
        get_variables(assumed, collect=self.user_vars)
        self.solver_vars(list(self.user_vars))
        self.cpm_status, self._refuted = SolverStatus(self.name), None
        return assumed

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Iterable[Any] | None = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        began, assumed = time.perf_counter(), self._begin(time_limit, assumptions)
        if display is not None and self.has_objective():
            options["on_better"] = lambda solution: self._adopt(solution, display)
        assume = [self._expression(it) for it in assumed]
        result = self._model.solve(timeout=time_limit, assume=assume, start=self._hints or None, **options)
        self.cpm_status.solve_time, self.cpm_status.exitstatus = time.perf_counter() - began, STATUSES[result.status]
        self._refuted = assumed if result.status == "infeasible" and assumptions is not None else None
        self._adopt(result, display if result and not self.has_objective() else None)
        return bool(result)

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        **options: Any,
    ) -> int:
        """With an objective, it goes through the optimal solutions."""
        began, assumed = time.perf_counter(), self._begin(time_limit, options.pop("assumptions", None))
        assume, distinct = [self._expression(it) for it in assumed], self.solver_vars(list(self.user_vars))
        limit, is_optimised = solution_limit if distinct else 1, self.has_objective()
        distinct = distinct if len(distinct) < len(self._places) else []
        solutions = self._model.solutions(
            limit=limit, distinct=distinct, optimal=is_optimised, assume=assume, timeout=time_limit, **options
        )
        self._adopt(None)
        count = 0
        for solution in solutions:
            self._adopt(solution, display)
            count += 1
        self.cpm_status.solve_time = time.perf_counter() - began
        endings = [["unknown", "infeasible"], ["feasible", "optimal"]]
        self.cpm_status.exitstatus = STATUSES[endings[count > 0][solutions.is_complete]]
        return count

    def get_core(self) -> list[Any]:
        assert self._refuted is not None, "get_core(): needs a solve with assumptions that found no solution"
        own = {self._expression(it): it for it in self._refuted}
        return [own[it] for it in self._model.core(own) or []]


def _register() -> None:
    others = SolverLookup.base_solvers

    def base_solvers(_: type) -> list[tuple[str, type]]:
        return [*others(), ("arcwise", CPM_arcwise)]

    # CPMpy has no other way to add a solver.
    SolverLookup.base_solvers = classmethod(base_solvers)


_register()
