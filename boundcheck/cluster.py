"""Doing jobs on a Dask cluster whose workers have the same boundcheck installed."""

import sys
import tempfile
import threading
import uuid
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .discovery import built_in_folder, import_root, is_built_in
from .errors import UsageError
from .jobs import Done, Job
from .pool import Crew
from .settings import derive
from .worker import Limits

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Parcel:
    """A job whose paths are relative to the sources that travel with it."""

    job: Job
    sources: dict[str, bytes]  # empty for a built-in claim
    origin: str = ""  # keeps apart the sources of different import roots


def _pack(job: Job) -> Parcel:
    file = Path(job.file)
    if is_built_in(file):
        return Parcel(replace(job, file=str(file.relative_to(built_in_folder()))), {})
    roots = [import_root(file), Path.cwd()]
    sources = {Path("0", file.relative_to(roots[0])).as_posix(): file.read_bytes()}
    for name, module in list(sys.modules.items()):
        path = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        if path.suffix != ".py" or name.partition(".")[0] == "boundcheck":
            continue
        # The user's own modules are those whose name spells their path from a root.
        relative = Path(*name.split("."), *[path.stem] * (path.stem == "__init__")).with_suffix(
            ".py"
        )
        for index, root in enumerate(roots):
            if root / relative == path:
                sources[Path(str(index), relative).as_posix()] = path.read_bytes()
    return Parcel(replace(job, file=next(iter(sources))), sources, f"{derive(str(roots[0])):x}")


_lock = threading.Lock()
_runs: dict[str, tuple[Crew, tempfile.TemporaryDirectory[str]]] = {}


def _do_remotely(run: str, parcel: Parcel, limits: Limits) -> Done:
    with _lock:
        if run not in _runs:
            _runs[run] = Crew(), tempfile.TemporaryDirectory(prefix="boundcheck-")
        crew, scratch = _runs[run]
        job = parcel.job
        folder = Path(scratch.name, parcel.origin) if parcel.sources else built_in_folder()
        for name, text in parcel.sources.items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text)
    extra = (str(folder / "1"),) if parcel.sources else ()
    return crew.do(replace(job, file=str(folder / job.file), search_path=extra), limits)


def _finish_remotely(run: str) -> None:
    with _lock:
        if run in _runs:
            crew, scratch = _runs.pop(run)
            crew.close()
            scratch.cleanup()


class ClusterPool:
    def __init__(self, address: str, limits: Limits) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError('--scheduler needs the dask extra: pip install ".[dask]"') from None
        try:
            connect: Any = distributed.Client
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._limits, self._run = limits, uuid.uuid4().hex

    @property
    def size(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, job: Job) -> "Future[Done]":
        future: Future[Done] = self._executor.submit(
            _do_remotely, self._run, _pack(job), self._limits
        )
        return future

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.run(_finish_remotely, self._run, on_error="ignore")
        self._client.close()
