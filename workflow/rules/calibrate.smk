rule count_ngrams:
    """Count the n-grams of the training labels, for the calibrator `recommended`."""
    input:
        unpack(plan.count_ngrams.inputs),
    output:
        paths.ngrams,
    log:
        paths.log("count_ngrams", "{benchmark}"),
    benchmark:
        paths.timing("count_ngrams", "{benchmark}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3000),
        runtime=minutes(10),
    params:
        settings=plan.count_ngrams.settings,
        code=plan.count_ngrams.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.count_ngrams --data {input.data:q} --out {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule calibrate:
    """On validation data: read with each setting, choose one by ECE, and fit its calibrators."""
    input:
        unpack(plan.calibrate.inputs),
    output:
        predictions=directory(paths.validation),
        check=paths.check,
        choice=paths.choice,
        model=directory(paths.calibrated),
    log:
        paths.log("calibrate", RUN),
    benchmark:
        paths.timing("calibrate", RUN)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(4000),
        runtime=minutes(60),
        gpu=plan.gpus,
    params:
        settings=plan.calibrate.settings,
        code=plan.calibrate.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.calibrate \
            --label '{wildcards.benchmark} {wildcards.model} {wildcards.run}' \
            --data {input.data:q} --weights {input.weights:q} --ngrams {input.ngrams:q} \
            --predictions {output.predictions:q} --check {output.check:q} \
            --choice {output.choice:q} --model {output.model:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule certify:
    """Finish a model with a threshold, certified on the check split."""
    input:
        unpack(plan.certify.inputs),
    output:
        directory(paths.model),
    log:
        paths.log("certify", RUN),
    benchmark:
        paths.timing("certify", RUN)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.certify.settings,
        code=plan.certify.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.certify \
            --label '{wildcards.benchmark} {wildcards.model} {wildcards.run}' \
            --calibrated {input.calibrated:q} --check {input.check:q} --model {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """
