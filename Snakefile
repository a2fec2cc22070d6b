# The PSSR calibration study. config/README.md explains the settings.

import os
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from seqcal.errors import InputError
from seqcal.pipeline.layout import METHOD, TABLES
from seqcal.pipeline.plan import Plan

min_version("9.10")

ENVIRONMENT = str(Path(workflow.basedir, "envs", "seqcal.yaml"))

# Snakemake merges config files, so a default would leak into the one that was asked for.
if not workflow.configfiles:
    own = Path("config.yaml")

    configfile: own if own.exists() else Path(workflow.basedir, own)


try:
    plan = Plan(config, ", ".join(map(os.path.relpath, dict.fromkeys(workflow.configfiles))))
except InputError as error:
    raise WorkflowError(str(error)) from None
paths = plan.paths
deployment = {method.name for method in workflow.deployment_settings.deployment_method}
os.environ.update(plan.environment(conda="CONDA" in deployment))


wildcard_constraints:
    benchmark="[^/]+",
    model="[^/]+",
    method="[^/]+",
    setting="[^/]+",
    store="[^/]+",


localrules:
    collect,
    describe,
    report,


rule all:
    input:
        paths.report,


include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/mine.smk"
include: "workflow/rules/calibrate.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/report.smk"


onsuccess:
    print(f"The report is {paths.report}")
