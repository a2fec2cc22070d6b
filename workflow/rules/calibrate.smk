rule infer_validation:
    """Read the validation data with every setting of a method."""
    input:
        unpack(plan.validation.inputs),
    output:
        directory(paths.validation),
    log:
        paths.log("infer_validation", METHOD),
    benchmark:
        paths.timing("infer_validation", METHOD)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=3000,
        runtime=60,
        gpu=plan.gpus,
    params:
        settings=plan.validation.settings,
        code=plan.validation.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.infer_validation --data {input.data:q} \
            --weights {input.weights:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule select:
    """Choose a method's setting by validation ECE."""
    input:
        unpack(plan.select.inputs),
    output:
        choice=paths.choice,
        sweep=paths.parts["sweeps"],
    log:
        paths.log("select", METHOD),
    benchmark:
        paths.timing("select", METHOD)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=plan.select.settings,
        code=plan.select.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.select \
            --label '{wildcards.model} {wildcards.method}' \
            --predictions {input.predictions:q} --choice {output.choice:q} \
            --sweep {output.sweep:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule calibrate:
    """Fit the calibrators on validation data, and write the finished model."""
    input:
        unpack(plan.calibrate.inputs),
    output:
        directory(paths.model),
    log:
        paths.log("calibrate", METHOD),
    benchmark:
        paths.timing("calibrate", METHOD)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=4000,
        runtime=30,
        gpu=plan.gpus,
    params:
        settings=plan.calibrate.settings,
        code=plan.calibrate.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.calibrate --data {input.data:q} \
            --weights {input.weights:q} --choice {input.choice:q} --out {output:q} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """
