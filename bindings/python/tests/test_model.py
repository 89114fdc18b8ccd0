import datetime as dt
import doctest
import itertools
import json
import operator
import os
import random
import re
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arcwise

ROOT = Path(__file__).parents[3]


def ruler(marks=20):
    model = arcwise.Model()
    mark = model.integers("mark", 0, marks**2 * 2, marks)
    model.add([arcwise.increasing(mark), arcwise.all_different(b - a for a, b in itertools.combinations(mark, 2))])
    model.minimize(mark[marks - 1])
    return model


def test_operators_mean_what_they_do_in_python():
    arithmetic = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
    comparisons = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
    chance = random.Random(1)

    def number(depth):
        if depth == 0:
            place, value = chance.randrange(4), chance.choice([-3, -2, 2, 3])
            return lambda *xs: xs[place] if place < 3 else value
        apply, one, other = chance.choice(arithmetic), number(depth - 1), number(0)
        sign = chance.choice([operator.neg, abs, lambda it: it])
        return lambda *xs: sign(apply(one(*xs), other(*xs)))

    for _ in range(150):
        compare, join = chance.choice(comparisons), chance.choice([operator.and_, operator.or_, operator.xor])
        left, right = number(2), number(1)
        model, domain = arcwise.Model(), [-3, -1, 1, 2]
        xs = list(model.choices("x", domain, 3))
        model.add(join(compare(left(*xs), right(*xs)), xs[0] < xs[1]))
        expected = [
            it for it in itertools.product(domain, repeat=3) if join(compare(left(*it), right(*it)), it[0] < it[1])
        ]
        assert sorted(tuple(it["x"]) for it in model.solutions(threads=1)) == expected


def test_a_condition_has_no_truth_and_variables_keep_to_their_model():
    model, other = arcwise.Model(), arcwise.Model()
    x, y = model.integer("x", 1, 3), other.integer("x", 1, 3)
    for slip in (lambda: bool(x == 1), lambda: 1 < x < 3, lambda: x in [1, 2], lambda: max(x, 2)):
        with pytest.raises(TypeError, match="no truth value"):
            slip()
    for slip in (lambda: x + y, lambda: model.add(y > 1)):
        with pytest.raises(ValueError, match="two models"):
            slip()


def test_names_and_strings_are_never_code():
    model, odd = arcwise.Model(), ['a "b"\nc', "{x}", "é\\"]
    pick = model.choices("for `x`", odd, odd)
    model.add((pick[key] == key for key in odd), name='"{why}"')
    assert model.solve()[pick] == dict(zip(odd, odd, strict=True))
    assert model.why_not(pick["{x}"] != "{x}").conflict == ['"{why}"']


def test_global_rules():
    model = arcwise.Model()
    x = model.integers("x", 0, 3, 4)
    for rule, count in [
        (arcwise.all_different(x), 24),
        (arcwise.circuit(x), 6),
        (arcwise.inverse(x, x), 10),
        (arcwise.table(x, np.array([[0, 1, 2, 3], [9, 0, 0, 0]])), 1),
        (arcwise.element([5, 6, 7], x[0]) >= 6, 128),
        (x[x[0]] == 3, 48),
        (arcwise.no_overlap(x, [1, 1, 1, 1], present=[True, True, True, False]), 96),
        (arcwise.cumulative(x, [1] * 4, [1] * 4, 3), 252),
        (arcwise.cardinality(x, {0: 3}), 12),
        (arcwise.regular(x, [[2, 0, 0], [0, 1, 0]], 1, [1]), 1),
        (arcwise.lex_less([x[0]], [x[1]]), 96),
        (arcwise.maximum(x) - arcwise.minimum(x) == 0, 4),
        (np.arange(4) @ np.array(list(x)) == 0, 4),
    ]:
        assert model.count(assume=rule) == count, rule


def test_goals_wishes_and_explanations():
    model = arcwise.Model()
    x, y = model.integer("x", 1, 9), model.integer("y", 1, 9)
    model.add(x + y >= 12, "enough")
    model.prefer(x == 1, 2, "small")
    model.minimize(x + y)
    model.maximize(y)
    result = model.solve(check=True)
    assert (result.status, result.is_certified, result.broken) == ("optimal", True, ["small"])
    assert ([goal.value for goal in result.goals], result[[x, x * y]]) == ([14, 9], [3, 27])
    assert (model.why_not(x == 1).conflict, model.why_not(x + y == 13).cost) == (["enough"], 1)
    assumed = [x < 5, y != 1, y < 5]
    assert [str(it) for it in model.core(assumed)] == ["x < 5", "y < 5"]
    assert (model.solve(assume=assumed).status, model.core([x > 1])) == ("infeasible", None)
    assert model.verify(result) and model.verify({x: 1, "y": 1}).violated == ["enough"]
    assert model.solve(start={x: 9, y: 1}, changes="first", keep=x)[[x, y]] == [9, 3]


def test_data_comes_from_python_and_goes_back_in_its_units(tmp_path):
    text = """
        let most = 1
        data sizes, cost from "none.json"
        table jobs from "none.csv"
        var at[jobs] in 08:00..12:00
        no_overlap(at, jobs.length)
        sum(sizes[2]) = 7 and cost["b"] = most
        minimize sum(j.price * (at[j] - 08:00) / 1 h for j in jobs)
        show plan = {Job: j, At: at[j], Due: j.due} for j in jobs
    """
    hour = pd.Timedelta(hours=1)
    jobs = pd.DataFrame(
        {"length": [hour, hour], "price": [1.125, 2.5], "due": pd.to_datetime(["2027-03-04"] * 2)}, index=["a", "b"]
    )
    data = {"jobs": jobs, "sizes": np.array([[1, 2], [3, 4]]), "cost": {"a": 1, "b": -2}, "most": -2}
    model = arcwise.loads(text, data)
    result = model.solve()
    assert (result.objective, result["at"]) == (Decimal("1.125"), {"a": dt.time(9), "b": dt.time(8)})
    assert result.tables["plan"].values.tolist()[0] == ["a", dt.time(9), dt.date(2027, 3, 4)]
    result.save(tmp_path / "plan.xlsx")
    assert model.verify(tmp_path / "plan.xlsx")
    assert model.solve(assume=model["at"]["a"] == dt.time(8)).objective == Decimal("2.5")
    with pytest.raises(arcwise.Error, match="named `job`"):
        arcwise.loads(text, {**data, "job": 1})


def test_errors_are_the_command_lines():
    with pytest.raises(arcwise.Error, match=r"(?s)<text>:2:1.*did you mean `speed`"):
        arcwise.loads("var speed in 1..3\nsped > 1")


def test_a_long_sum_is_linear_and_a_count_may_be_huge():
    model = arcwise.Model()
    x = model.booleans("x", 30_000)
    assert model.count() == 2**30_000
    model.add(sum(x) == 30_000)
    assert all(model.solve()[x])


def test_a_callback_hears_improvements_and_can_stop():
    seen = []
    result = ruler().solve(on_better=lambda it: seen.append(it.objective) or len(seen) < 3)
    assert seen[0] > seen[1] > seen[2] >= result.objective and result.status == "feasible"
    with pytest.raises(ZeroDivisionError):
        ruler().solve(on_better=lambda _: 1 / 0)


def test_ctrl_c_keeps_the_best_and_other_threads_run_meanwhile():
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    found = threading.Event()
    threading.Thread(target=lambda: (found.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
    result = ruler().solve(on_better=lambda _: found.set())
    assert result and not result.is_complete and result.bound < result.objective


def test_boolean_problems_and_sudoku():
    model = arcwise.rank3([(22, [1, 2, 3])])
    assert (model.count(), model.solve(assume=model["x2"]).to_dict()) == (3, {"x1": False, "x2": True, "x3": False})
    assert sum(model.solve().to_dict().values()) == 1
    grid = arcwise.sudoku.solve(arcwise.sudoku.puzzle(6, "killer", seed=1))
    assert arcwise.sudoku.fault(grid) is None and arcwise.sudoku.count(np.zeros((4, 4), int)) == 288


def test_the_command_comes_with_the_package():
    run = subprocess.run([sys.executable, "-m", "arcwise", "count", "-"], input=b"var x in 1..3", capture_output=True)
    assert (run.returncode, run.stdout) == (0, b"3\n")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "instances").symlink_to(ROOT / "instances")
    blocks, scope = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S), {}
    for block in blocks:
        exec(block, scope)
    assert blocks and scope["result"] and doctest.testmod(arcwise).failed == 0


def test_the_notebook_runs_and_draws(monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    monkeypatch.setenv("PYTHONPATH", str(Path(arcwise.__file__).parents[1]))
    cells, scope, drawn = json.loads(Path("scheduling.ipynb").read_text())["cells"], {}, ""
    for *lines, last in (cell["source"] for cell in cells if cell["cell_type"] == "code"):
        exec("".join(lines), scope)
        drawn += getattr(eval(last, scope), "_repr_html_", str)()
    assert "<title>A in " in drawn and 'class="gantt"' in drawn
