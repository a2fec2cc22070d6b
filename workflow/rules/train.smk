rule train_base:
    """Train a model from scratch."""
    input:
        unpack(plan.base.inputs),
    output:
        directory(paths.base),
    log:
        paths.log("train_base", "{benchmark}/{model}"),
    benchmark:
        paths.timing("train_base", "{benchmark}/{model}")
    priority: 2
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=4000,
        runtime=1440,
        gpu=plan.gpus,
    params:
        settings=plan.base.settings,
        code=plan.base.code,
        archive=paths.archive(paths.base),
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.train --label '{wildcards.model} base' \
            --data {input.data:q} --out {output:q} --archive {params.archive:q} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule finetune:
    """Fine-tune a base model with one setting of one method."""
    input:
        unpack(plan.finetune.inputs),
    output:
        directory(paths.finetuned),
    log:
        paths.log("finetune", "{benchmark}/{model}/{method}/{setting}"),
    benchmark:
        paths.timing("finetune", "{benchmark}/{model}/{method}/{setting}")
    wildcard_constraints:
        method="(?!base/)[^/]+",
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=4000,
        runtime=240,
        gpu=plan.gpus,
    params:
        settings=plan.finetune.settings,
        code=plan.finetune.code,
        archive=paths.archive(paths.finetuned),
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.train \
            --label '{wildcards.model} {wildcards.method} {wildcards.setting}' \
            --data {input.data:q} --start {input.start:q} --mined {input.mined:q} \
            --out {output:q} --archive {params.archive:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """
