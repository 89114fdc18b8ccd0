"""Waits for a search, which runs on its own thread without the GIL."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from . import _native


def start(problem: _native.Problem | None, request: dict[str, Any], text: bytes = b"") -> _native.Job:
    return _native.Job(problem, json.dumps({key: it for key, it in request.items() if it is not None}), text)


def wait(job: _native.Job) -> _native.Answer:
    while (answer := job.wait()) is None:
        pass
    return answer


def finish(
    job: _native.Job, each: Callable[[_native.Answer], object] | None = None, *, keeps: bool = False
) -> _native.Answer:
    """The last answer. If it `keeps` what was found, a first Ctrl-C only stops the search."""
    try:
        while True:
            try:
                answer = wait(job)
                if answer.is_last():
                    return answer
                if each is not None and each(answer) is False:
                    job.stop()
                    each = None
            except KeyboardInterrupt:
                if not keeps:
                    raise
                keeps = False
                job.stop()
    finally:
        job.stop()
