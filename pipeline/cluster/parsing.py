"""Parse files on a cluster."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa

from cogdebias.core.settings import Settings
from cogdebias.ingestion.workers import Outcome, Task, parse_all
from cogdebias.pipeline.cluster.session import ray_session

_ROUND_BYTES = 2**29  # what the driver holds at a time
_TASKS_PER_BLOCK = 8


def _parse_block(block: pa.Table, timeout: float) -> pa.Table:
    outcomes = parse_all(map(pickle.loads, block["task"].to_pylist()), timeout, cores=1)
    return pa.table({"parsed": pa.array([pickle.dumps(outcome[1:]) for outcome in outcomes], pa.large_binary())})


def _rounds(tasks: Iterable[Task]) -> Iterator[list[bytes]]:
    packed: list[bytes] = []
    size = 0
    for task in tasks:
        packed.append(pickle.dumps(task))
        if (size := size + len(packed[-1])) > _ROUND_BYTES:
            yield packed
            packed, size = [], 0
    yield from [packed] if packed else []


def parse_on_ray(tasks: Iterable[Task], settings: Settings) -> Iterator[Outcome]:
    """As `parse_all` does, in the same order."""
    rounds = _rounds(tasks)
    if not (first := next(rounds, None)):
        return
    with ray_session(settings) as ray:
        for packed in chain([first], rounds):
            table = pa.table({"task": pa.array(packed, pa.large_binary())})
            blocks = [
                table.take(list(range(at, min(at + _TASKS_PER_BLOCK, len(table)))))
                for at in range(0, len(table), _TASKS_PER_BLOCK)
            ]
            parsed = ray.data.from_arrow(blocks).map_batches(
                _parse_block, batch_size=None, batch_format="pyarrow", fn_kwargs={"timeout": settings.parse_timeout}
            )
            for task, row in zip(packed, parsed.iter_rows(), strict=True):
                filings, failures = pickle.loads(row["parsed"])
                yield pickle.loads(task), filings, failures
