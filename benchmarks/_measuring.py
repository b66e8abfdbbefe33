"""What the benchmarks share."""

import gc
import multiprocessing
import resource
import signal
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Row:
    """One line of the table: our cost for some work, and a peer's for the same work."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    unit: str = "s"
    note: str = ""

    @property
    def ratio(self):
        """Above 1 where exactchain does better."""
        return None if self.theirs is None else self.theirs / self.ours


def summary(work, rows):
    """The geometric means of rows that have one peer and one unit, with the worst case."""
    worst = min(rows, key=lambda row: row.ratio)
    return Row(
        f"{work}, geometric mean of {len(rows)}",
        statistics.geometric_mean(row.ours for row in rows),
        worst.peer,
        statistics.geometric_mean(row.theirs for row in rows),
        worst.unit,
        f"worst ratio {worst.ratio:.2f}, on {worst.work}",
    )


def remark(text):
    """Show a detail that is no part of the table."""
    print(text, file=sys.stderr, flush=True)


def _cpu_seconds():
    """``time.process_time`` would count only whole ticks while ``end_after`` is in force."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def timed(work, *arguments):
    """The CPU seconds of a call, and its result."""
    gc.collect()
    start = _cpu_seconds()
    result = work(*arguments)
    return _cpu_seconds() - start, result


def fastest(work, *arguments):
    """Like ``timed``, but the best of 3 to 200 runs. None begins once 10 s have gone on them."""
    gc.collect()
    times = []
    while len(times) < 200 and sum(times) < (10 if len(times) < 3 else 0.3):
        result = None  # Two results at once would raise the peak of memory.
        start = _cpu_seconds()
        result = work(*arguments)
        times.append(_cpu_seconds() - start)
    return min(times), result


def megabytes():
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def end_after(seconds):
    """End this process once it has used so many more CPU seconds. With 0, let it run."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def apart(work, *arguments, seconds=0, method="forkserver"):
    """A call in a fresh process, so that its peak of memory is its own.

    The result is None if the call runs out of CPU time. With the method "fork", the process is
    a copy of this one.
    """
    # A spawned process would inherit this one's peak.
    context = multiprocessing.get_context(method)
    receiving, sending = context.Pipe(duplex=False)
    child = context.Process(target=_report, args=(sending, seconds, work, arguments))
    child.start()
    sending.close()
    try:
        return receiving.recv()
    except EOFError:
        child.join()
        if child.exitcode == -signal.SIGPROF:
            return None
        raise RuntimeError(f"{work.__name__} ended with status {child.exitcode}") from None


def _report(sending, seconds, work, arguments):
    end_after(seconds or 0)
    result = work(*arguments)
    end_after(0)
    sending.send(result)
