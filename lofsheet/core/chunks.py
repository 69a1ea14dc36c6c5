"""Running chunks of work side by side."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from lofsheet.core.progress import report

T = TypeVar("T")


def run_chunks(
    work: Callable[..., T], chunks: Sequence[object], *common: object, local: bool = False
) -> Iterator[T]:
    """`work(chunk, *common)` for each chunk, in order.

    It runs on a thread for each core, unless `joblib.parallel_config` says otherwise. `local` work needs this
    process's memory, so it always stays on threads, and it reports no progress.
    """
    if len(chunks) < 2:
        yield from (work(chunk, *common) for chunk in chunks)
        return
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    _keep_freed_memory()
    workers = get_active_backend()[1] or -1
    parallel = Parallel(
        workers, prefer="threads", require="sharedmem" if local else None, return_as="generator"
    )
    with one_blas_thread:
        for done, result in enumerate(parallel(delayed(work)(chunk, *common) for chunk in chunks), 1):
            if not local:
                report(done, len(chunks))
            yield result


@cache
def _keep_freed_memory() -> None:
    """Spare each chunk the cost of fresh pages, which can be a quarter of a search.

    glibc hands freed memory back to the system, beyond twice the largest block that it has seen freed: see
    M_MMAP_THRESHOLD in mallopt(3). This block is never touched, so it costs nothing.
    """
    np.empty(2**24, np.uint8)


class _OneBlasThread:
    """Keeps matrix products from starting threads that would compete with ours.

    The setting belongs to the whole process, so the last search to finish is the one that restores it.
    """

    def __init__(self) -> None:
        self.lock, self.users = Lock(), 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.users:
                self.limit = _thread_pools().limit(limits=1, user_api="blas")
            self.users += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.limit.restore_original_limits()


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


one_blas_thread = _OneBlasThread()
