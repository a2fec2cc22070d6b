rule collect:
    """Join a table's parts."""
    input:
        unpack(plan.collect.inputs),
    output:
        paths.table,
    log:
        paths.log("collect", "{table}"),
    benchmark:
        paths.timing("collect", "{table}")
    wildcard_constraints:
        table="|".join(COLLECTED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        code=plan.collect.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.collect --parts {input.parts:q} --out {output:q} \
            2>&1 | tee {log:q}
        """


rule summarize:
    """Average each result over its seeds."""
    input:
        unpack(plan.summarize.inputs),
    output:
        paths.whole("summary"),
    log:
        paths.log("summarize"),
    benchmark:
        paths.timing("summarize")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        code=plan.summarize.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.summarize --metrics {input.metrics:q} \
            --out {output:q} 2>&1 | tee {log:q}
        """


rule describe:
    """Count the samples, and record how the results were made."""
    input:
        unpack(plan.describe.inputs),
    output:
        samples=paths.whole("samples"),
        provenance=paths.provenance,
    log:
        paths.log("describe"),
    benchmark:
        paths.timing("describe")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        settings=plan.describe.settings,
        code=plan.describe.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.describe --samples {output.samples:q} \
            --provenance {output.provenance:q} --trainings {input.trainings:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule report:
    """Draw the report."""
    input:
        unpack(plan.report.inputs),
    output:
        page=paths.report,
        tables=paths.report_tables,
    log:
        paths.log("report"),
    benchmark:
        paths.timing("report")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        code=plan.report.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.report --tables {input.tables:q} \
            --out {output.page:q} 2>&1 | tee {log:q}
        """
