"""Draws a small model's network for a notebook: the variables in a ring, and each rule among its own."""

from __future__ import annotations

import html
import math
from typing import Any

WIDTH, HEIGHT = 760, 440
# With more rules, each is a dot that gives its name when it is pointed at.
MOST_NAMED = 16


def _node(x: float, y: float, lines: list[str], title: str, corner: int) -> str:
    lines = [line if len(line) <= 22 else line[:21] + "…" for line in lines]
    width, height = 10 + 7 * max(map(len, lines), default=0), 10 + 14 * len(lines)
    texts = "".join(
        f'<text y="{14 * row - height / 2 + 16}">{html.escape(line)}</text>' for row, line in enumerate(lines)
    )
    fill = "#e7effd" if corner else "#f4f6f9"
    box = f'x="{-width / 2}" y="{-height / 2}" width="{width}" height="{height}" rx="{corner}" '
    box += f'fill="{fill}" stroke="#6b7686"'
    return f'<g transform="translate({x:.0f} {y:.0f})"><title>{html.escape(title)}</title><rect {box}/>{texts}</g>'


def draw(network: dict[str, Any]) -> str:
    size = "<p>{:,} variables, {:,} rules</p>".format(*network["size"])
    variables, rules = network.get("variables"), network.get("rules", [])
    if not variables:
        return size
    angles = [2 * math.pi * place / len(variables) for place in range(len(variables))]
    ring = [((WIDTH / 2 - 90) * math.sin(angle), (30 - HEIGHT / 2) * math.cos(angle)) for angle in angles]
    taken, arcs, nodes, is_named = list(ring), [], [], len(rules) <= MOST_NAMED
    across, down = (90, 34) if is_named else (16, 16)
    for name, scope in rules:
        x, y = (sum(ring[var][axis] for var in scope) / max(len(scope), 1) for axis in (0, 1))
        # It takes the first free place on a spiral around the middle of its variables.
        spiral = ((x + 3 * turn * math.cos(turn), y + 2 * turn * math.sin(turn)) for turn in range(200))
        is_inside = (it for it in spiral if abs(it[0]) < WIDTH / 2 - 70 and abs(it[1]) < HEIGHT / 2 - 14)
        x, y = next(
            (it for it in is_inside if all(abs(it[0] - a) > across or abs(it[1] - b) > down for a, b in taken)), (x, y)
        )
        taken.append((x, y))
        arcs += [f"M{x:.0f} {y:.0f}L{ring[var][0]:.0f} {ring[var][1]:.0f}" for var in scope]
        nodes.append(_node(x, y, [name] * is_named, name, 0))
    nodes += [_node(x, y, lines, " in ".join(lines), 12) for (x, y), lines in zip(ring, variables, strict=True)]
    return (
        f'<svg viewBox="{-WIDTH / 2} {-HEIGHT / 2} {WIDTH} {HEIGHT}" width="{WIDTH}" font-size="12" '
        'text-anchor="middle" style="background: #fff; max-width: 100%">'
        f'<path d="{"".join(arcs)}" stroke="#8e98a6"/>{"".join(nodes)}</svg>{size}'
    )
