"""Variables, and what operators make of them. Each holds its text in the modelling language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from . import values

# How tightly each operator binds.
IMPLIES, OR, XOR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM = range(9)
# A longer chain, as `sum` makes, is linked and not copied for each term.
COPIED = 400


class Expr:
    """A number, a condition or a symbol that depends on variables.

    Numbers take `+ - * // % **`, `abs` and the comparisons, and `/` by a constant, which is exact. Conditions take
    `& | ^ ~`, and count as 1 or 0 among numbers.
    """

    __slots__ = ("_before", "_level", "_model", "_text")

    def __init__(self, text: str, level: int, model: object, before: Expr | None = None) -> None:
        self._text, self._level, self._model, self._before = text, level, model, before

    def __str__(self) -> str:
        if self._before is not None:
            parts, link = [self._text], self
            while link._before is not None:
                link = link._before
                parts.append(link._text)
            self._text, self._before = "".join(reversed(parts)), None
        return self._text

    def __repr__(self) -> str:
        return f"<arcwise {self}>"

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"`{self!s:.60}` has no truth value before solving: pass it to `add`, and write `&`, `|`, `~`, `is_in`, "
            "`minimum` and `maximum` for `and`, `or`, `not`, `in`, `min` and `max`; `a < b < c` is `(a < b) & (b < c)`"
        )

    __hash__ = object.__hash__

    def _join(self, sign: str, other: Any, level: int, chains: bool = True) -> Expr:
        model = self._model
        if type(other) is int and other >= 0:
            right = str(other)
        elif isinstance(other, Expr):
            right = str(other) if other._level > level else f"({other})"
            if other._model is not model:
                model = shared(model, other._model)
        elif getattr(other, "ndim", 0):
            # An array or a column applies the operator to each of its items.
            return NotImplemented  # type: ignore[no-any-return]
        else:
            right = values.literal(other)
        if self._level < level or self._level == level and not chains:
            return Expr(f"({self}){sign}{right}", level, model)
        if self._before is None and len(self._text) < COPIED:
            return Expr(f"{self._text}{sign}{right}", level, model)
        return Expr(sign + right, level, model, self)

    def __eq__(self, other: Any) -> Expr:  # type: ignore[override]
        return self._join(" = ", other, COMPARISON, False)

    def __ne__(self, other: Any) -> Expr:  # type: ignore[override]
        return self._join(" != ", other, COMPARISON, False)

    def __lt__(self, other: Any) -> Expr:
        return self._join(" < ", other, COMPARISON, False)

    def __le__(self, other: Any) -> Expr:
        return self._join(" <= ", other, COMPARISON, False)

    def __gt__(self, other: Any) -> Expr:
        return self._join(" > ", other, COMPARISON, False)

    def __ge__(self, other: Any) -> Expr:
        return self._join(" >= ", other, COMPARISON, False)

    def __add__(self, other: Any) -> Expr:
        return self._join(" + ", other, SUM)

    def __sub__(self, other: Any) -> Expr:
        return self._join(" - ", other, SUM)

    def __mul__(self, other: Any) -> Expr:
        return self._join(" * ", other, PRODUCT)

    def __truediv__(self, other: Any) -> Expr:
        return self._join(" / ", other, PRODUCT)

    def __and__(self, other: Any) -> Expr:
        return self._join(" and ", other, AND)

    def __or__(self, other: Any) -> Expr:
        return self._join(" or ", other, OR)

    def __xor__(self, other: Any) -> Expr:
        return self._join(" xor ", other, XOR)

    def __radd__(self, other: Any) -> Expr:
        return self if type(other) is int and other == 0 else constant(other) + self

    def __rsub__(self, other: Any) -> Expr:
        return constant(other) - self

    def __rmul__(self, other: Any) -> Expr:
        return constant(other) * self

    def __rfloordiv__(self, other: Any) -> Expr:
        return constant(other) // self

    def __rmod__(self, other: Any) -> Expr:
        return constant(other) % self

    def __rand__(self, other: Any) -> Expr:
        return constant(other) & self

    def __ror__(self, other: Any) -> Expr:
        return constant(other) | self

    def __rxor__(self, other: Any) -> Expr:
        return constant(other) ^ self

    def __floordiv__(self, other: Any) -> Expr:
        """It rounds down, as Python does."""
        if isinstance(values.plain(other), int) and other > 0:
            return call("floor", self, other)._join(" / ", other, PRODUCT)
        return self._join(" - ", self % other, SUM)._join(" div ", other, PRODUCT)

    def __mod__(self, other: Any) -> Expr:
        """It has the sign of the divisor, as in Python."""
        if isinstance(values.plain(other), int) and other > 0:
            return self - call("floor", self, other)
        return self._join(" mod ", other, PRODUCT)._join(" + ", other, SUM)._join(" mod ", other, PRODUCT)

    def __pow__(self, exponent: int) -> Expr:
        if not isinstance(exponent, int) or not 0 <= exponent < 64:
            raise ValueError("an exponent is a constant from 0 to 63")
        product = constant(1)
        for _ in range(exponent):
            product *= self
        return product

    def __neg__(self) -> Expr:
        return Expr(f"(-{self})" if self._level == ATOM else f"(-({self}))", ATOM, self._model)

    def __abs__(self) -> Expr:
        return call("abs", self)

    def __invert__(self) -> Expr:
        return Expr(f"not {self}" if self._level == ATOM else f"not ({self})", NOT, self._model)

    def implies(self, other: Any) -> Expr:
        """The condition that if this holds, so does the other."""
        return self._join(" implies ", other, IMPLIES, False)

    def is_in(self, choices: Iterable[Any]) -> Expr:
        """The condition that it equals one of these."""
        return self._join(" in ", constant(choices), COMPARISON, False)


def shared(one: object, other: object) -> object:
    if one is not None and other is not None and one is not other:
        raise ValueError("this has variables of two models")
    return other if one is None else one


def owner(parts: Iterable[Expr]) -> object:
    model = None
    for part in parts:
        model = shared(model, part._model)
    return model


def constant(value: Any) -> Expr:
    """Any operand as an expression. A collection is a list, of its values if it is a mapping."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, range) and value.step > 0:
        return Expr(f"({value.start}..{value.stop - 1}{f' by {value.step}' * (value.step > 1)})", ATOM, None)
    if isinstance(value, str) or not isinstance(value, Iterable):
        return Expr(values.literal(value), ATOM, None)
    if hasattr(value, "columns"):
        value = value.to_numpy()  # type: ignore[attr-defined]
    return enclosed("[", value.values() if isinstance(value, Mapping) else value, "]")


def enclosed(opening: str, items: Iterable[Any], closing: str) -> Expr:
    parts = list(map(constant, items))
    return Expr(opening + ", ".join(map(str, parts)) + closing, ATOM, owner(parts))


def call(function: str, *arguments: Any) -> Expr:
    return enclosed(function + "(", arguments, ")")


class Array:
    """Variables by their keys: `shift["Ann", 3]`, a row `shift["Ann"]`, a column `shift[:, 3]`.

    A key may be a variable. Going through an array gives its variables, or its rows.
    """

    def __init__(self, name: str, axes: Sequence[Sequence[Any]], model: object) -> None:
        self._name, self._model, self._text = name, model, values.name(name)
        self._axes = [{key: values.literal(key) for key in axis} for axis in axes]
        self._fixed: tuple[str | None, ...] = (None,) * len(axes)

    def __repr__(self) -> str:
        return f"<arcwise {self._text}[{', '.join(key or ':' for key in self._fixed)}]>"

    def _open(self) -> list[int]:
        return [place for place, key in enumerate(self._fixed) if key is None]

    def __len__(self) -> int:
        return len(self._axes[self._open()[0]])

    def keys(self) -> list[Any]:
        """Those of its first dimension."""
        return list(self._axes[self._open()[0]])

    def items(self) -> Iterator[tuple[Any, Any]]:
        return ((key, self[key]) for key in self.keys())

    def __iter__(self) -> Iterator[Any]:
        return (self[key] for key in self.keys())

    def __getitem__(self, key: Any) -> Any:
        if len(self._axes) == 1 and type(key) in (int, str) and (text := self._axes[0].get(key)):
            return Expr(f"{self._text}[{text}]", ATOM, self._model)
        keys, places, fixed = key if isinstance(key, tuple) else (key,), self._open(), list(self._fixed)
        if len(keys) > len(places):
            raise KeyError(f"too many keys for {self!r}: {key!r}")
        for own, place in zip(keys, places, strict=False):
            if isinstance(own, Expr):
                shared(self._model, own._model)
                fixed[place] = str(own)
            elif isinstance(own, slice):
                if own != slice(None):
                    raise KeyError("the only slice of an array is `:`; `list(array)` takes any")
            elif (text := self._axes[place].get(values.plain(own))) is None:
                raise KeyError(f"{own!r} is not a key of {self._name}")
            else:
                fixed[place] = text
        if None not in fixed:
            return Expr(f"{self._text}[{', '.join(filter(None, fixed))}]", ATOM, self._model)
        part = object.__new__(Array)
        part.__dict__.update(self.__dict__, _fixed=tuple(fixed))
        return part

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("an array is not compared as a whole: compare each of its variables")

    __hash__ = object.__hash__
