"""Thirteen families of Boolean problems, each written as rank-3 constraints and as the same problem in CNF."""

import random
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path

from harness import cached

# A relation's number is its truth table: `R: a b c 0` holds if bit 4a + 2b + c of R is set. These are the tables
# of a, b and c alone, so Python's bitwise operators build any other. A line with fewer variables lacks a, then b.
A, B, C, ALWAYS = 0b11110000, 0b11001100, 0b10101010, 0b11111111
ODD = A ^ B ^ C
EVEN = ALWAYS ^ ODD
EXACTLY_ONE = ODD & ~(A & B & C)
NOT_ALL_EQUAL = (A ^ B) | (B ^ C)
AT_MOST_ONE_OF_TWO = ALWAYS ^ (B & C)


def disjunction(signs: Sequence[int]) -> int:
    """The relation of a clause, where a place has the sign 1, -1 if it is negated, or 0 if it is left out."""
    table = 0
    for column, sign in zip((C, B, A), reversed(signs), strict=False):
        table |= {1: column, 0: 0, -1: ALWAYS ^ column}[sign]
    return table


@cache
def prime_implicates(relation: int) -> list[tuple[int, ...]]:
    """The signs of each clause that follows from the relation and has no literal to spare."""
    implied = {
        disjunction(signs): signs for signs in product((1, 0, -1), repeat=3) if relation & ~disjunction(signs) == 0
    }
    return [signs for table, signs in implied.items() if [it for it in implied if it & ~table == 0] == [table]]


class Problem:
    def __init__(self) -> None:
        self.variables = 0
        # Four numbers for each constraint: its relation, and three variables with 0 for each that it lacks.
        self.numbers = array("i")

    def fresh(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def require(self, relation: int, scope: Sequence[int]) -> None:
        self.numbers.extend((relation, *[0] * (3 - len(scope)), *scope))

    def gate(self, function: int, a: int, b: int) -> int:
        """A new variable that equals a function of two others, such as `A & B`."""
        (output,) = self.fresh(1)
        self.require(ALWAYS ^ function ^ C, (a, b, output))
        return output

    def at_least_one(self, variables: Iterable[int]) -> None:
        so_far, *rest = variables
        for variable in rest:
            so_far = self.gate(A | B, so_far, variable)
        self.require(C, [so_far])

    def scramble(self, rng: random.Random) -> None:
        """Renumbers the variables and reorders the constraints, since the order of construction would be a hint."""
        names, starts = list(range(1, self.variables + 1)), list(range(0, len(self.numbers), 4))
        rng.shuffle(names)
        rng.shuffle(starts)
        names.insert(0, 0)
        old, self.numbers = self.numbers, array("i")
        for start in starts:
            self.require(old[start], [names[variable] for variable in old[start + 1 : start + 4]])

    def constraints(self) -> Iterator[tuple[int, Sequence[int]]]:
        for start in range(0, len(self.numbers), 4):
            yield self.numbers[start], self.numbers[start + 1 : start + 4]

    def rank3(self) -> Iterator[str]:
        yield f"p {self.variables} {len(self.numbers) // 4}\n"
        for relation, scope in self.constraints():
            yield f"{relation}: {line(scope)}"

    def dimacs(self) -> Iterator[str]:
        yield f"p cnf {self.variables} {sum(len(prime_implicates(relation)) for relation in self.numbers[::4])}\n"
        for relation, scope in self.constraints():
            for signs in prime_implicates(relation):
                yield line(sign * variable for sign, variable in zip(signs, scope, strict=True))


# Fills an empty problem, given a size.
Build = Callable[[Problem, random.Random, int], None]


def line(numbers: Iterable[int]) -> str:
    return " ".join([str(number) for number in numbers if number]) + " 0\n"


def clauses(width: int) -> list[int]:
    return [disjunction(signs) for signs in product((1, -1), repeat=width)]


def scattered(ratio: float, relations: Sequence[int], width: int = 3) -> Build:
    """`ratio` constraints for each variable, each with a random relation on random, distinct variables."""

    def build(problem: Problem, rng: random.Random, size: int) -> None:
        variables = problem.fresh(size)
        for relation in rng.choices(relations, k=round(ratio * size)):
            problem.require(relation, rng.sample(variables, width))

    return build


def horn(problem: Problem, rng: random.Random, size: int) -> None:
    """Three implications for each variable, a fact for one in 20, and a denial for one in 2,000."""
    scattered(3, [disjunction((-1, -1, 1))])(problem, rng, size)
    variables = range(1, size + 1)
    for fact in variables[::20]:
        problem.require(C, [fact])
    for _ in variables[::2000]:
        problem.require(disjunction((-1, -1, -1)), rng.sample(variables, 3))


def tseitin(problem: Problem, rng: random.Random, size: int) -> None:
    """Choose edges of a cubic graph so that just one vertex has an odd number, which the handshake lemma forbids."""
    ends = list(problem.fresh(3 * size // 2)) * 2
    while True:
        rng.shuffle(ends)
        vertices = [set(ends[start : start + 3]) for start in range(0, len(ends), 3)]
        has_loop = any(len(edges) < 3 for edges in vertices)
        if not has_loop and all(len(one & other) < 2 for one, other in combinations(vertices, 2)):
            break
    for parity, edges in zip([ODD] + [EVEN] * (size - 1), vertices, strict=True):
        problem.require(parity, sorted(edges))


def colouring(problem: Problem, rng: random.Random, size: int) -> None:
    """Three colours for a random graph of mean degree 4.6, just short of where four are needed."""
    vertices = [problem.fresh(3) for _ in range(size)]
    for colours in vertices:
        problem.require(EXACTLY_ONE, colours)
    for _ in range(round(4.6 * size / 2)):
        for same_colour in zip(*rng.sample(vertices, 2), strict=True):
            problem.require(AT_MOST_ONE_OF_TWO, same_colour)


def pigeons(problem: Problem, _: random.Random, size: int) -> None:
    """`size` holes, and one pigeon more."""
    by_pigeon = [problem.fresh(size) for _ in range(size + 1)]
    for holes in by_pigeon:
        problem.at_least_one(holes)
    for hole in zip(*by_pigeon, strict=True):
        for pair in combinations(hole, 2):
            problem.require(AT_MOST_ONE_OF_TWO, pair)


def add(problem: Problem, left: Sequence[int], right: Sequence[int]) -> list[int]:
    """A ripple-carry adder. Numbers have their lowest bit first."""
    total: list[int] = []
    carry: list[int] = []
    for place in range(max(len(left), len(right))):
        bit, *others = *left[place : place + 1], *right[place : place + 1], *carry
        carry = []
        for other in others:
            carry.append(problem.gate(A & B, bit, other))
            bit = problem.gate(A ^ B, bit, other)
        if len(carry) == 2:
            carry = [problem.gate(A | B, *carry)]
        total.append(bit)
    return total + carry


def multiply(problem: Problem, left: Sequence[int], right: Sequence[int]) -> list[int]:
    """Long multiplication."""
    total, *rows = ([problem.gate(A & B, bit, factor) for bit in left] for factor in right)
    for shift, row in enumerate(rows, 1):
        total[shift:] = add(problem, total[shift:], row)
    return total


def miter(problem: Problem, bits: int, is_commuted: bool) -> None:
    """Asks for x and y on which a circuit for xy disagrees with a copy of itself, or with one for yx."""
    x, y = problem.fresh(bits), problem.fresh(bits)
    one, other = multiply(problem, x, y), multiply(problem, y, x) if is_commuted else multiply(problem, x, y)
    problem.at_least_one(problem.gate(A ^ B, *pair) for pair in zip(one, other, strict=True))


def factoring(problem: Problem, _: random.Random, size: int) -> None:
    """Asks for two factors of `size` bits of the product of two 17-bit primes."""
    number = 99_991 * 104_729
    for bit in multiply(problem, problem.fresh(size), problem.fresh(size)):
        number, digit = divmod(number, 2)
        problem.require(C if digit else ALWAYS ^ C, [bit])


@dataclass
class Family:
    size: int
    build: Build
    is_satisfiable: bool | None = None  # None where that depends on the seed


FAMILIES = {
    "2sat": Family(500_000, scattered(0.95, clauses(2), width=2)),
    "3sat-loose": Family(5000, scattered(4, clauses(3))),
    "3sat-tight": Family(230, scattered(4.5, clauses(3))),
    "colouring": Family(400, colouring),
    "factoring": Family(17, factoring, True),
    "horn": Family(200_000, horn),
    "miter-commuted": Family(7, lambda problem, _, bits: miter(problem, bits, is_commuted=True), False),
    "miter-copies": Family(16, lambda problem, _, bits: miter(problem, bits, is_commuted=False), False),
    "not-all-equal": Family(2000, scattered(1.9, [NOT_ALL_EQUAL])),
    "one-in-three": Family(3000, scattered(0.61, [EXACTLY_ONE])),
    "pigeons": Family(9, pigeons, False),
    "tseitin": Family(200, tseitin, False),
    "xor": Family(2000, scattered(0.9, [EVEN, ODD])),
}


def files(name: str, seed: int, scale: int = 1) -> tuple[Path, Path]:
    """The .csp and the .cnf file of one problem, which are written once."""

    @cache
    def built() -> Problem:
        problem, rng = Problem(), random.Random(f"{seed} {name}")
        FAMILIES[name].build(problem, rng, scale * FAMILIES[name].size)
        problem.scramble(rng)
        return problem

    stem = f"{name}-x{scale}-seed{seed}"
    return cached(f"{stem}.csp", lambda: built().rank3()), cached(f"{stem}.cnf", lambda: built().dimacs())
