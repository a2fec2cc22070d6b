rule train_base:
    """Train a model from scratch."""
    input:
        unpack(plan.base.inputs),
    output:
        directory(paths.base),
    log:
        paths.log("train_base", MODEL),
    benchmark:
        paths.timing("train_base", MODEL)
    priority: 2
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads * plan.experiment.processes
    resources:
        mem_mb=plan.base.memory,
        runtime=plan.base.minutes,
        gpu=plan.gpus * plan.experiment.processes,
        nodes=1,
    params:
        settings=plan.base.settings,
        code=plan.base.code,
        archive=f"{paths.archive}/{MODEL}",
    shell:
        r"""
        "$SEQCAL_PYTHON" $SEQCAL_TORCHRUN -m seqcal.stages.train \
            --label '{wildcards.benchmark} {wildcards.model} base' --data {input.data:q} \
            --out {output:q} --archive {params.archive:q} --code {params.code} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule import_weights:
    """Take given weights as a base model."""
    input:
        unpack(plan.imported.inputs),
    output:
        directory(paths.imported),
    log:
        paths.log("import_weights", MODEL),
    benchmark:
        paths.timing("import_weights", MODEL)
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(10),
    params:
        settings=plan.imported.settings,
        code=plan.imported.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.import_weights --source {input.source:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule finetune:
    """Fine-tune a base model with one setting of one method."""
    input:
        unpack(plan.finetune.inputs),
    output:
        directory(paths.finetuned),
    log:
        paths.log("finetune", f"{RUN}/{{setting}}"),
    benchmark:
        paths.timing("finetune", f"{RUN}/{{setting}}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=plan.finetune.memory,
        runtime=plan.finetune.minutes,
        gpu=plan.gpus,
    params:
        settings=plan.finetune.settings,
        code=plan.finetune.code,
        archive=f"{paths.archive}/{MODEL}",
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.train \
            --label '{wildcards.benchmark} {wildcards.model} {wildcards.run} {wildcards.setting}' \
            --data {input.data:q} --start {input.start:q} --mined {input.mined:q} \
            --confusions {input.confusions:q} --choice {input.choice:q} --out {output:q} \
            --archive {params.archive:q} --code {params.code} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """
