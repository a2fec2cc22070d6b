rule infer_test:
    """Read the test data, clean and corrupted, with a calibrated model."""
    input:
        unpack(plan.test.inputs),
    output:
        directory(paths.test),
    log:
        paths.log("infer_test", RUN),
    benchmark:
        paths.timing("infer_test", RUN)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(3000),
        runtime=minutes(60),
        gpu=plan.gpus,
    params:
        settings=plan.test.settings,
        code=plan.test.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.infer_test --data {input.data:q} \
            --model {input.model:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule measure:
    """Measure one run, with intervals."""
    input:
        unpack(plan.measure.inputs),
    output:
        metrics=paths.of_run("metrics"),
        reliability=paths.of_run("reliability"),
        temperatures=paths.of_run("temperatures"),
    log:
        paths.log("measure", RUN),
    benchmark:
        paths.timing("measure", RUN)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.measure.settings,
        code=plan.measure.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.measure --predictions {input.predictions:q} \
            --choice {input.choice:q} --model {input.model:q} --metrics {output.metrics:q} \
            --reliability {output.reliability:q} --temperatures {output.temperatures:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule measure_sweeps:
    """Measure every setting of a model's methods, on validation data."""
    input:
        unpack(plan.sweeps.inputs),
    output:
        paths.of_model("sweeps"),
    log:
        paths.log("measure_sweeps", MODEL),
    benchmark:
        paths.timing("measure_sweeps", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.sweeps.settings,
        code=plan.sweeps.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.measure_sweeps --predictions {input.predictions:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule compare:
    """Compare a model's methods, sample by sample."""
    input:
        unpack(plan.compare.inputs),
    output:
        paths.of_model("comparisons"),
    log:
        paths.log("compare", MODEL),
    benchmark:
        paths.timing("compare", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.compare.settings,
        code=plan.compare.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.compare --predictions {input.predictions:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule audit:
    """Audit a model's methods: thresholds, risk, fixes, slices and mistakes."""
    input:
        unpack(plan.audit.inputs),
    output:
        [paths.of_model(table) for table in AUDITED],
    log:
        paths.log("audit", MODEL),
    benchmark:
        paths.timing("audit", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.audit.settings,
        code=plan.audit.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.audit --predictions {input.predictions:q} \
            --checks {input.checks:q} --models {input.models:q} --out {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule weigh_claims:
    """Test the paper's claims on a model's results."""
    input:
        unpack(plan.claims.inputs),
    output:
        paths.of_model("claims"),
    log:
        paths.log("weigh_claims", MODEL),
    benchmark:
        paths.timing("weigh_claims", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(30),
    params:
        settings=plan.claims.settings,
        code=plan.claims.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.weigh_claims --predictions {input.predictions:q} \
            --temperatures {input.temperatures:q} --validation {input.validation:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule illustrate:
    """Make thumbnails of a model's confident mistakes."""
    input:
        unpack(plan.gallery.inputs),
    output:
        paths.of_model("gallery"),
    log:
        paths.log("illustrate", MODEL),
    benchmark:
        paths.timing("illustrate", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.gallery.settings,
        code=plan.gallery.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.illustrate --data {input.data:q} --mistakes {input.mistakes:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """
