import itertools

import cpmpy as cp
import pytest
from cpmpy.tools.explain import mus

import arcwise.cpmpy

X = cp.intvar(-1, 2, shape=3, name="x")
B = cp.boolvar(name="b")


@pytest.mark.parametrize(
    "rule",
    [
        cp.AllDifferent(X),
        cp.Circuit(X),
        cp.AllDifferentExcept0(X),
        cp.Table(X, [[0, 1, 2], [2, 2, -1]]),
        cp.Cumulative(X, [1, 2, 1], demand=[1, 1, 2], capacity=2),
        cp.GlobalCardinalityCount(X[:2], [0, 1], [X[2], 1]),
        cp.Regular(X, [("a", -1, "b"), ("b", 2, "a"), ("b", 0, "b")], "a", ["b"]),
        cp.LexLessEq(X[:2], X[1:]),
        cp.max(X) - abs(X[0]) * X[1] > B,
    ],
    ids=str,
)
def test_a_reified_rule_has_the_solutions_that_cpmpy_evaluates(rule):
    model, expected = cp.Model(B == rule), 0
    for values in itertools.product(*[range(-1, 3)] * 3, [False, True]):
        X[0]._value, X[1]._value, X[2]._value, B._value = values
        expected += bool(rule.value()) == values[3]
    holds = []
    assert model.solveAll(solver="arcwise", display=lambda: holds.append(rule.value() == B.value())) == expected
    assert all(holds)


def test_objectives_hints_and_cores():
    solver = cp.SolverLookup.get("arcwise", cp.Model(cp.AllDifferent(X), maximize=cp.sum(X)))
    assert isinstance(solver, arcwise.cpmpy.CPM_arcwise)
    solver.solution_hint(X, [0, 1, 2])
    assert solver.solve() and solver.objective_value() == 3
    switch = cp.boolvar(shape=3, name="switch")
    solver += [switch[0].implies(X[0] == 1), switch[1].implies(X[2] == 0), switch[2].implies(X[1] == 1)]
    assert not solver.solve(assumptions=switch)
    assert [it.name for it in solver.get_core()] == ["switch[0]", "switch[2]"]
    assert len(mus([X[0] > 0, X[1] > 0, X[0] < 0], solver="arcwise")) == 2
