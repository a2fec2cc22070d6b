# The PSSR calibration study. config/README.md explains the settings.

import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from seqcal.errors import InputError
from seqcal.ownership import PLANNED_AT
from seqcal.pipeline.environment import variables
from seqcal.pipeline.graph import write_graph
from seqcal.pipeline.handover import PLANNED_CONFIG, hand_over, planned_config
from seqcal.pipeline.layout import AUDITED, COLLECTED, MODEL, RUN
from seqcal.pipeline.needs import memory, minutes
from seqcal.pipeline.plan import Plan
from seqcal.pipeline.recovery import clear_stale_locks

min_version("9.27")

ENVIRONMENT = str(Path(workflow.basedir, "envs", "seqcal.yaml"))
IMGAUG_ENVIRONMENT = str(Path(workflow.basedir, "envs", "imgaug.yaml"))

# Snakemake merges config files, so a default would leak into the one that was asked for.
if not workflow.configfiles:
    own = Path("config.yaml")

    configfile: own if own.exists() else Path(workflow.basedir, own)


sys.path.append(os.getcwd())  # for users' own modules, as `python -m` finds them in the jobs
deployment = {method.name for method in workflow.deployment_settings.deployment_method}
# With --resources gpu=N, as the profile `gpu` gives it, jobs should claim them.
if workflow.global_resources.get("gpu").value:
    config.setdefault("device", "cuda")
if workflow.is_main_process:
    hand_over(config)
else:
    config = planned_config()
try:
    plan = Plan(config, ", ".join(dict.fromkeys(map(os.path.relpath, workflow.configfiles))))
    os.environ.update(variables(plan.experiment, conda="CONDA" in deployment))
except InputError as error:
    raise WorkflowError(str(error)) from None
paths = plan.paths
os.environ.update(plan.download_variables)
plan.start_records()
if workflow.is_main_process:  # a cluster's jobs read this file too
    clear_stale_locks()
if plan.missing and workflow.output_settings.dryrun:
    logger.warning(plan.missing)

# Sums round differently for each count of threads, and NumPy's would follow --cores.
shell.prefix("set -euo pipefail; export OPENBLAS_NUM_THREADS=1; ")


envvars:
    PLANNED_AT,
    PLANNED_CONFIG,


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
        paths.tables,


include: "workflow/rules/download.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/mine.smk"
include: "workflow/rules/calibrate.smk"
include: "workflow/rules/check.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/analyse.smk"
include: "workflow/rules/report.smk"


onstart:
    try:
        to_make = [str(path) for job in workflow.dag.needrun_jobs() for path in job.output]
        plan.check_start(to_make, local=workflow.local_exec)
    except InputError as error:
        raise WorkflowError(str(error)) from None
    write_graph(workflow.dag, Path(paths.graph))
    # Under a rate limit, each finished job leaves Snakemake choosing jobs once more every second,
    # which soon takes a core from the rest.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    print(f"The report is {paths.report}")
