"""Each test result once, as the mean over its seeds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from statistics import stdev

from seqcal.metrics import Estimate
from seqcal.study.rows import Row
from seqcal.study.seeds import over_seeds

KEY = "benchmark model method setting calibrator dataset condition severity metric n"
LEVEL = 0.95
UNBOUNDED = ("cer", "wer")


def summary_rows(metrics: Iterable[Row]) -> Iterator[Row]:
    columns = KEY.split()
    results: defaultdict[tuple[object, ...], list[Estimate]] = defaultdict(list)
    for row in metrics:
        estimate = Estimate(*(float(row[column]) for column in Estimate._fields))
        results[tuple(row[column] for column in columns)].append(estimate)
    for key, estimates in results.items():
        values = [estimate.value for estimate in estimates]
        value, low, high = over_seeds(estimates, [values], LEVEL)
        most = inf if key[columns.index("metric")] in UNBOUNDED else 1
        yield {
            **dict(zip(columns, key, strict=True)),
            **Estimate(value, max(low, 0), min(high, most))._asdict(),
            "seeds": len(values),
            "sd": stdev(values) if len(values) > 1 else None,
        }
