"""Time read_table against pandas.read_csv, and the closing notebook on a large table.

Run ``python -m benchmarks.tables``, on Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.package import fastest, peak_bytes, print_header, print_row
from riskmin.tables import read_table

# The notebook runs in a process of its own, whose time and peak memory are then known.
NOTEBOOK = """
import sys
from threadpoolctl import threadpool_limits
from benchmarks.your_data import execute
with threadpool_limits(1):
    execute(PATH=sys.argv[1], TARGET="target")
"""


def sample(n: int) -> pd.DataFrame:
    """An ID, a category, a date, a count and three measurements, one of them with gaps."""
    rng = np.random.default_rng(0)
    columns = {
        "id": np.arange(n),
        "city": rng.choice(["Köln", "Oslo", "New York"], n),
        "day": rng.choice(pd.date_range("2020", periods=900).astype(str), n),
        "rooms": rng.integers(1, 9, n),
        "rent": rng.gamma(2, 500, n).round(2),
        "x": rng.normal(size=n).round(4),
        "y": np.where(rng.random(n) < 0.05, np.nan, rng.normal(size=n).round(5)),
    }
    return pd.DataFrame(columns)


def wide_sample(n: int) -> pd.DataFrame:
    """Twenty columns, with a curve, a trend and some targets to predict: the most work."""
    rng, table = np.random.default_rng(1), sample(n)
    for k in range(9):
        table[f"x{k}"] = rng.normal(size=n).round(2)
    for size in (4, 12, 40):
        table[f"kind{size}"] = np.char.add("k", rng.integers(size, size=n).astype(str))
    level = table.day.rank(pct=True) + np.sin(2 * table.x) + table.x0 * table.x1
    return table.assign(target=(level + rng.normal(size=n)).round(2).iloc[:-100])


def time_reader(path: Path) -> None:
    jobs = partial(read_table, path), partial(pd.read_csv, path)
    (ours, theirs), tables = fastest(*jobs)
    pd.testing.assert_frame_equal(*tables)
    job = f"`read_table`, {path.stat().st_size / 1e6:.1f} MB, {tables[0].shape[1]} columns"
    speed = (f"{1e3 * ours:.1f}", f"{1e3 * theirs:.1f}", f"{theirs / ours:.2f}")
    peaks = (f"{peak_bytes(read) / 1e6:.1f}" for read in jobs)
    print_row(job, "`pandas.read_csv`", *speed, *peaks)


def time_notebook(path: Path) -> None:
    subprocess.run([sys.executable, "-c", NOTEBOOK, path], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print_header("Job", "CPU time (s)", "Peak memory (MB)")
    seconds = used.ru_utime + used.ru_stime
    print_row(
        "The notebook, 200,000 rows × 20 columns", f"{seconds:.0f}", f"{megabytes:.0f}"
    )


def main() -> None:
    times = ("Ours (ms)", "Peer (ms)", "Ratio")
    print_header("Job", "Peer", *times, "Our peak (MB)", "Peer's peak (MB)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clean.csv")
        for table in (sample(110_000), wide_sample(200_000)):
            table.to_csv(path, index=False)
            time_reader(path)
        time_notebook(path)


if __name__ == "__main__":
    main()
