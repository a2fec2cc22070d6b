rule check:
    """A target: judge `recommended` on the check split, and run no model on test data."""
    input:
        paths.whole("check"),
        paths.whole("costs"),


rule infer_check:
    """Read the check split, clean and corrupted, and time the calibrators."""
    input:
        unpack(plan.check.inputs),
    output:
        predictions=directory(paths.checked),
        costs=paths.of_model("costs"),
    log:
        paths.log("infer_check", MODEL),
    benchmark:
        paths.timing("infer_check", MODEL)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(3000),
        runtime=minutes(60),
        gpu=plan.gpus,
    params:
        settings=plan.check.settings,
        code=plan.check.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.infer_check --data {input.data:q} \
            --models {input.models:q} --out {output.predictions:q} --costs {output.costs:q} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule measure_check:
    """Measure the calibrators on the check split, with intervals."""
    input:
        unpack(plan.measure_check.inputs),
    output:
        paths.of_model("check"),
    log:
        paths.log("measure_check", MODEL),
    benchmark:
        paths.timing("measure_check", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.measure_check.settings,
        code=plan.measure_check.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.measure_check --predictions {input.predictions:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """
