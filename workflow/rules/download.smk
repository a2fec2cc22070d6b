rule download:
    """Fetch one published file. It runs on the submitting machine, which has a network."""
    output:
        paths.download,
    log:
        paths.log("download", "{download}"),
    benchmark:
        paths.timing("download", "{download}")
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        downloads=1,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.download --label {wildcards.download:q} \
            --out {output:q} --name {wildcards.download:q} \
            --settings "$SEQCAL_DOWNLOADS" 2>&1 | tee {log:q}
        """


rule unpack:
    """Unpack a dataset's archives into one folder."""
    input:
        unpack(plan.unpack.inputs),
    output:
        directory(paths.unpacked),
    log:
        paths.log("unpack", "{unpacked}"),
    benchmark:
        paths.timing("unpack", "{unpacked}")
    wildcard_constraints:
        unpacked="[^/]+",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(240),
    params:
        settings=plan.unpack.settings,
    shell:
        r"""
        "$SEQCAL_PYTHON" -m seqcal.stages.unpack --label {wildcards.unpacked:q} \
            --data-root "$SEQCAL_DATA_ROOT" --downloads {input.downloads:q} --out {output:q} \
            --settings {params.settings:q} 2>&1 | tee {log:q}
        """
