rule infer_severities:
    """Read the test data at each severity of each corruption."""
    input:
        unpack(plan.severities.inputs),
    output:
        directory(paths.severities),
    log:
        paths.log("infer_severities", RUN),
    benchmark:
        paths.timing("infer_severities", RUN)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(3000),
        runtime=minutes(120),
        gpu=plan.gpus,
    params:
        settings=plan.severities.settings,
        code=plan.severities.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.infer_test --data {input.data:q} \
            --model {input.model:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule measure_severities:
    """Measure the curve over severity."""
    input:
        unpack(plan.measure_severities.inputs),
    output:
        paths.of_run("severities"),
    log:
        paths.log("measure_severities", RUN),
    benchmark:
        paths.timing("measure_severities", RUN)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.measure_severities.settings,
        code=plan.measure_severities.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.measure --predictions {input.predictions:q} \
            --choice {input.choice:q} --model {input.model:q} --metrics {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule analyse_confusions:
    """Find what a base model mistakes each symbol for."""
    input:
        unpack(plan.confusions.inputs),
    output:
        paths.of_model("confusions"),
    log:
        paths.log("analyse_confusions", MODEL),
    benchmark:
        paths.timing("analyse_confusions", MODEL)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(3000),
        runtime=minutes(30),
        gpu=plan.gpus,
    params:
        settings=plan.confusions.settings,
        code=plan.confusions.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.analyse_confusions --data {input.data:q} \
            --model {input.model:q} --out {output:q} --device "$SEQCAL_DEVICE" \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule analyse_perplexity:
    """Set confidence against the language model's perplexity."""
    input:
        unpack(plan.perplexity.inputs),
    output:
        paths.of_model("perplexity"),
    log:
        paths.log("analyse_perplexity", MODEL),
    benchmark:
        paths.timing("analyse_perplexity", MODEL)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(3000),
        runtime=minutes(30),
        gpu=plan.gpus,
    params:
        settings=plan.perplexity.settings,
        code=plan.perplexity.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.analyse_perplexity \
            --predictions {input.predictions:q} --model {input.model:q} --out {output:q} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule analyse_mix:
    """Measure mixes of an easy test set and a hard one."""
    input:
        unpack(plan.mix.inputs),
    output:
        paths.of_model("mix"),
    log:
        paths.log("analyse_mix", MODEL),
    benchmark:
        paths.timing("analyse_mix", MODEL)
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        settings=plan.mix.settings,
        code=plan.mix.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.analyse_mix --predictions {input.predictions:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule analyse_uncertainty:
    """Judge Monte Carlo dropout and ensembles of seeds as confidence scores."""
    input:
        unpack(plan.uncertainty.inputs),
    output:
        predictions=directory(paths.uncertainty),
        table=paths.of_model("uncertainty"),
    log:
        paths.log("analyse_uncertainty", MODEL),
    benchmark:
        paths.timing("analyse_uncertainty", MODEL)
    conda:
        ENVIRONMENT
    threads: plan.experiment.threads
    resources:
        mem_mb=memory(4000),
        runtime=minutes(240),
        gpu=plan.gpus,
    params:
        settings=plan.uncertainty.settings,
        code=plan.uncertainty.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.analyse_uncertainty \
            --label '{wildcards.benchmark} {wildcards.model}' --data {input.data:q} \
            --models {input.models:q} --predictions {output.predictions:q} --out {output.table:q} \
            --device "$SEQCAL_DEVICE" --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule quote_paper:
    """List the paper's own figures."""
    input:
        unpack(plan.published.inputs),
    output:
        paths.whole("published"),
    log:
        paths.log("quote_paper"),
    benchmark:
        paths.timing("quote_paper")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        settings=plan.published.settings,
        code=plan.published.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.quote_paper --out {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """
