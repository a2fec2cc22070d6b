rule data:
    """A target: download, unpack and prepare every split, and train nothing."""
    input:
        plan.prepared,


rule prepare:
    """Read or render one split into a store."""
    input:
        unpack(plan.store.inputs),
    output:
        directory(paths.store),
    log:
        paths.log("prepare", "{store}"),
    benchmark:
        paths.timing("prepare", "{store}")
    # A job for several cores must start first: small ones would never leave it enough at once.
    priority: lambda wildcards: 100 if plan.processes[wildcards.store] > 1 else 3
    conda:
        ENVIRONMENT
    threads: lambda wildcards: plan.processes[wildcards.store]
    resources:
        mem_mb=lambda wildcards, threads, attempt: (3000 + 1000 * threads) * attempt,
        runtime=minutes(240),
    params:
        settings=plan.store.settings,
        code=plan.store.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.prepare --data-root "$SEQCAL_DATA_ROOT" \
            --tested {input.tested:q} --out {output:q} --processes {threads} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule corrupt:
    """Make a corrupted copy of the test or validation data."""
    input:
        unpack(plan.store.inputs),
    output:
        directory(paths.corrupted),
    log:
        paths.log("corrupt", "{store}"),
    benchmark:
        paths.timing("corrupt", "{store}")
    wildcard_constraints:
        store="[^/@]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(30),
    params:
        settings=plan.store.settings,
        code=plan.store.code,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.corrupt --clean {input.clean:q} --out {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """


rule corrupt_with_imgaug:
    """The same for a corruption that only imgaug has."""
    input:
        unpack(plan.store.inputs),
    output:
        directory(paths.corrupted),
    log:
        paths.log("corrupt_with_imgaug", "{store}"),
    benchmark:
        paths.timing("corrupt_with_imgaug", "{store}")
    wildcard_constraints:
        store="imgaug@[^/]+",
    conda:
        IMGAUG_ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(120),
    params:
        settings=plan.store.settings,
        code=plan.store.code,
    shell:
        r"""
        "$SEQCAL_IMGAUG_PYTHON" -m seqcal.stages.corrupt --clean {input.clean:q} \
            --out {output:q} --settings {params.settings:q} 2>&1 | tee {log:q}
        """
