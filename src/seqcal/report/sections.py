"""The report's sections, in order.

A section is a view function and the partial of the same name in `templates/sections`, which gets
the function's result as `view`. The name is also the section's id. Where the result is empty, the
section is left out.
"""

from collections.abc import Callable

from seqcal.report.study import Study
from seqcal.report.views import (
    audit,
    confusions,
    curves,
    published,
    record,
    results,
    sweeps,
    uncertainty,
    verdicts,
    workflow,
)

SECTIONS: dict[str, Callable[[Study], object]] = {
    "Verdicts": verdicts.verdicts,
    "Findings": results.findings,
    "Main results": results.results,
    "Against the control": results.comparisons,
    "Seeds": results.seeds,
    "Temperature scaling": results.temperature,
    "By dataset": results.datasets,
    "Reliability": results.reliability,
    "What can be automated": audit.automation,
    "Risk against coverage": audit.risk,
    "Fixes compared": audit.fixes,
    "Slices": audit.slices,
    "Confident mistakes": audit.mistakes,
    "Under shift": results.shift,
    "By severity": curves.severity,
    "Easy to hard": curves.mix,
    "Dropout and ensembles": uncertainty.uncertainty,
    "PSSR's alpha": sweeps.alpha,
    "Settings": sweeps.settings,
    "Confusions": confusions.confusions,
    "Perplexity": curves.perplexity,
    "Beside the paper": published.published,
    "Samples": record.samples,
    "Workflow": workflow.workflow,
    "Provenance": record.provenance,
    "Files": record.files,
}
