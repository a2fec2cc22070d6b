"""The columns of the tables under results/NAME."""

METHOD = "benchmark model method"
ESTIMATE = "metric value low high"
RESULT = f"calibrator dataset condition severity {ESTIMATE} n"

COLUMNS = {
    "metrics": f"{METHOD} setting seed {RESULT}",
    "summary": f"{METHOD} setting {RESULT} seeds sd",
    "reliability": f"{METHOD} calibrator condition severity lower upper count confidence accuracy",
    "temperatures": f"{METHOD} seed temperature at_bound",
    "sweeps": f"{METHOD} setting chosen on_edge split {ESTIMATE} n",
    "comparisons": f"{METHOD} against against_calibrator {ESTIMATE} level",
    "claims": f"benchmark model claim test subject condition {ESTIMATE} expected bound",
    "automation": f"{METHOD} seed calibrator applied max_error level threshold more_labels "
    f"split condition severity {ESTIMATE} n",
    "check": f"{METHOD} calibrator condition {ESTIMATE} n",
    "costs": f"{METHOD} calibrator device seconds",
    "risk": f"{METHOD} calibrator coverage risk",
    "fixes": f"{METHOD} calibrator quantity {ESTIMATE} n",
    "slices": f"{METHOD} calibrator dataset {ESTIMATE} n",
    "mistakes": f"{METHOD} calibrator item confidence prediction reference",
    "gallery": "benchmark model item jpeg",
    "confusions": "benchmark model true predicted count frequency probability",
    "perplexity": f"{METHOD} subset perplexity confidence accuracy n spearman",
    "mix": f"{METHOD} easy hard share {ESTIMATE} n",
    "uncertainty": f"{METHOD} condition severity source members score quantity {ESTIMATE} n "
    "skipped",
    "published": "benchmark source model head method calibrator condition metric value",
    "samples": "benchmark split dataset outcome count",
}
