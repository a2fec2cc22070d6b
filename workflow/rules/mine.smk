rule train_language_model:
    """Train a cloze network on the training labels."""
    input:
        unpack(plan.language_model.inputs),
    output:
        directory(paths.language_model),
    log:
        paths.log("train_language_model", "{benchmark}"),
    benchmark:
        paths.timing("train_language_model", "{benchmark}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(4000),
        runtime=minutes(240),
        gpu=plan.gpus,
    params:
        settings=plan.language_model.settings,
        code=plan.language_model.code,
        archive=f"{paths.archive}/{{benchmark}}/language_model",
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.train_language_model --data {input.data:q} \
            --out {output:q} --archive {params.archive:q} --code {params.code} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule mine_perception:
    """List the strings that each fine-tuning image resembles."""
    input:
        unpack(plan.perception.inputs),
    output:
        paths.lists["perception"],
    log:
        paths.log("mine_perception", "{benchmark}"),
    benchmark:
        paths.timing("mine_perception", "{benchmark}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(4000),
        runtime=minutes(120),
        gpu=plan.gpus,
    params:
        settings=plan.perception.settings,
        code=plan.perception.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.mine_perception --data {input.data:q} \
            --model {input.model:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --code {params.code} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule mine_semantic:
    """List the strings that could stand in for each fine-tuning label."""
    input:
        unpack(plan.semantic.inputs),
    output:
        paths.lists["semantic"],
    log:
        paths.log("mine_semantic", "{benchmark}"),
    benchmark:
        paths.timing("mine_semantic", "{benchmark}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(4000),
        runtime=minutes(60),
        gpu=plan.gpus,
    params:
        settings=plan.semantic.settings,
        code=plan.semantic.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.mine_semantic --data {input.data:q} \
            --model {input.model:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --code {params.code} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule mine_random:
    """List random edits of each fine-tuning label, as a control."""
    input:
        unpack(plan.random.inputs),
    output:
        paths.lists["random"],
    log:
        paths.log("mine_random", "{benchmark}"),
    benchmark:
        paths.timing("mine_random", "{benchmark}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(30),
    params:
        settings=plan.random.settings,
        code=plan.random.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.mine_random --data {input.data:q} --out {output:q} \
            --code {params.code} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule count_confusions:
    """Count a base model's confusions on validation data, for CASLS."""
    input:
        unpack(plan.count_confusions.inputs),
    output:
        paths.confusions,
    log:
        paths.log("count_confusions", MODEL),
    benchmark:
        paths.timing("count_confusions", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.count_confusions.settings,
        code=plan.count_confusions.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.count_confusions --predictions {input.predictions:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """
