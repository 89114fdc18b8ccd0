"""The benchmark's models for CP-SAT: `cpsat.py MODEL DATA_JSON QUESTION THREADS TIMEOUT`.

Prints the answer, which is null after a timeout, and the solver's wall time, as JSON.
"""

import itertools
import json
import sys

from ortools.sat.python import cp_model


def queens(model: cp_model.CpModel, n: int) -> None:
    q = [model.new_int_var(1, n, "") for _ in range(n)]
    for slope in (0, -1, 1):
        model.add_all_different(q[i] + slope * i for i in range(n))


def knight(model: cp_model.CpModel, n: int) -> None:
    """CP-SAT's circuit takes a Boolean for each arc, in place of a successor for each square."""
    squares = list(itertools.product(range(n), repeat=2))
    model.add_circuit(
        [
            (r * n + c, s * n + d, model.new_bool_var(""))
            for r, c in squares
            for s, d in squares
            if abs((r - s) * (c - d)) == 2
        ]
    )


def golomb(model: cp_model.CpModel, marks: int) -> None:
    m = [model.new_int_var(0, marks * marks, "") for _ in range(marks)]
    model.add(m[0] == 0)
    for one, other in itertools.pairwise(m):
        model.add(one < other)
    # Its all-different takes one variable in each term.
    distances = []
    for one, other in itertools.combinations(m, 2):
        distances.append(model.new_int_var(-marks * marks, marks * marks, ""))
        model.add(distances[-1] == other - one)
    model.add_all_different(distances)
    model.add(m[1] - m[0] < m[-1] - m[-2])
    model.minimize(m[-1])


def jobshop(model: cp_model.CpModel, machine: list[list[int]], duration: list[list[int]]) -> None:
    horizon = sum(map(sum, duration))
    tasks: dict[int, list[cp_model.IntervalVar]] = {}
    ends = []
    for places, lengths in zip(machine, duration, strict=True):
        end = 0
        for place, length in zip(places, lengths, strict=True):
            start = model.new_int_var(0, horizon, "")
            model.add(end <= start)
            tasks.setdefault(place, []).append(model.new_fixed_size_interval_var(start, length, ""))
            end = start + length
        ends.append(end)
    for own in tasks.values():
        model.add_no_overlap(own)
    last = model.new_int_var(0, 2 * horizon, "")
    model.add_max_equality(last, ends)
    model.minimize(last)


def crowded(model: cp_model.CpModel, n: int) -> None:
    for one, other in itertools.combinations([model.new_int_var(1, n - 1, "") for _ in range(n)], 2):
        model.add(one != other)


class Counter(cp_model.CpSolverSolutionCallback):
    found = 0

    def on_solution_callback(self) -> None:
        self.found += 1


def main(name: str, data: str, question: str, threads: str, timeout: str) -> None:
    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    globals()[name](model, **json.loads(data))
    solver.parameters.num_workers = int(threads)
    solver.parameters.max_time_in_seconds = float(timeout)
    solver.parameters.enumerate_all_solutions = question == "count"
    status = solver.solve(model, counter if question == "count" else None)
    assert status != cp_model.MODEL_INVALID, solver.solution_info()
    answer: int | str | None
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        answer = None
    elif question == "count":
        answer = counter.found
    elif status == cp_model.INFEASIBLE:
        answer = "UNSATISFIABLE"
    else:
        answer = round(solver.objective_value) if question == "optimum" else "SATISFIABLE"
    print(json.dumps({"answer": answer, "seconds": solver.wall_time}))


if __name__ == "__main__":
    main(*sys.argv[1:])
