# The PSSR calibration study. config/README.md explains the settings.

import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from seqcal.errors import InputError
from seqcal.pipeline.environment import variables
from seqcal.pipeline.layout import AUDITED, COLLECTED, MODEL, RUN
from seqcal.pipeline.plan import Plan

min_version("9.10")

ENVIRONMENT = str(Path(workflow.basedir, "envs", "seqcal.yaml"))
IMGAUG_ENVIRONMENT = str(Path(workflow.basedir, "envs", "imgaug.yaml"))

# Snakemake merges config files, so a default would leak into the one that was asked for.
if not workflow.configfiles:
    own = Path("config.yaml")

    configfile: own if own.exists() else Path(workflow.basedir, own)


sys.path.append(os.getcwd())  # for users' own modules, as `python -m` finds them in the jobs
deployment = {method.name for method in workflow.deployment_settings.deployment_method}
try:
    plan = Plan(config, ", ".join(dict.fromkeys(map(os.path.relpath, workflow.configfiles))))
    os.environ.update(variables(plan.experiment, conda="CONDA" in deployment))
except InputError as error:
    raise WorkflowError(str(error)) from None
paths = plan.paths
os.environ.update(plan.download_variables)
plan.start_records()
if plan.missing and workflow.output_settings.dryrun:
    logger.warning(plan.missing)


wildcard_constraints:
    benchmark="[^/]+",
    model="[^/]+",
    run="[^/]+",
    setting="[^/]+",
    store="[^/]+",


localrules:
    collect,
    summarize,
    quote_paper,
    describe,
    report,


rule all:
    input:
        paths.report,


include: "workflow/rules/download.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/mine.smk"
include: "workflow/rules/calibrate.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/analyse.smk"
include: "workflow/rules/report.smk"


onstart:
    if plan.missing:
        raise WorkflowError(plan.missing)


onsuccess:
    print(f"The report is {paths.report}")
