"""Running chunks of work side by side."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from lofsheet.core.progress import report

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


def run_chunks(work: Callable[[Chunk], Result], chunks: Sequence[Chunk]) -> list[Result]:
    """`work` on every chunk, in order: on threads, unless `joblib.parallel_config` says otherwise."""
    if len(chunks) < 2:
        return [work(chunk) for chunk in chunks]
    from joblib import Parallel, delayed

    results = []
    for result in Parallel(-1, prefer="threads", return_as="generator")(map(delayed(work), chunks)):
        results.append(result)
        report(len(results), len(chunks))
    return results
