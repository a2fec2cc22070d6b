"""Where an experiment's files lie. Braces are a rule's wildcards."""

from pathlib import PurePosixPath

CACHE = "results/cache"
MODEL = "{benchmark}/{model}"
RUN = MODEL + "/{run}"
"""A run is a method, or a further seed of one: `pssr`, `pssr@1`."""
AUDITED = ("automation", "risk", "fixes", "slices", "mistakes")
CHECKED = ("check", "costs")
COLLECTED = (
    *("metrics", "reliability", "temperatures", "sweeps", "comparisons"),
    *AUDITED,
    *CHECKED,
    *("claims", "gallery", "confusions", "perplexity", "mix", "uncertainty"),
)


class Layout:
    def __init__(self, name: str) -> None:
        self.results = results = f"results/{name}"
        self.records = f".snakemake/seqcal/{name}"
        self.graph = f"{results}/timings/graph.json"
        self.download = f"{CACHE}/downloads/{{download}}"
        self.unpacked = f"{CACHE}/unpacked/{{unpacked}}"
        self.store = f"{CACHE}/data/{{store}}"
        self.corrupted = f"{CACHE}/corrupted/{{store}}"

        self.base = f"{results}/weights/{MODEL}/base"
        self.imported = f"{results}/imported/{MODEL}/base"
        self.finetuned = f"{results}/weights/{RUN}/{{setting}}"
        self.archive = f"{results}/archive"

        self.language_model = f"{results}/mining/{{benchmark}}/language_model"
        self.lists = {
            kind: f"{results}/mining/{{benchmark}}/{kind}.safetensors"
            for kind in ("perception", "semantic", "random")
        }
        self.ngrams = f"{results}/mining/{{benchmark}}/ngrams.safetensors"
        self.confusions = f"{results}/mining/{MODEL}/confusions.json"

        self.validation = f"{results}/predictions/{RUN}/validation"
        self.check = f"{results}/predictions/{RUN}/check.parquet"
        self.test = f"{results}/predictions/{RUN}/test"
        self.severities = f"{results}/predictions/{RUN}/severities"
        self.checked = f"{results}/check/{MODEL}"
        self.uncertainty = f"{results}/uncertainty/{MODEL}"
        # Apart from the finished model, so that a new threshold reads no test data again.
        self.calibrated = f"{results}/calibrated/{RUN}"
        self.model = f"{results}/models/{RUN}"
        self.choice = f"{results}/parts/{RUN}/choice.json"

        self.table = f"{results}/{{table}}.csv"
        self.provenance = f"{results}/provenance.json"
        tables = (*COLLECTED, "summary", "published", "samples")
        self.tables = [*map(self.whole, tables), self.provenance]
        self.report = f"reports/{name}/report.html"
        self.report_tables = [f"reports/{name}/{PurePosixPath(t).name}" for t in self.tables]

    def whole(self, table: str) -> str:
        return self.table.format(table=table)

    def of_run(self, table: str) -> str:
        return f"{self.results}/parts/{RUN}/{table}.csv"

    def of_model(self, table: str) -> str:
        return f"{self.results}/parts/{MODEL}.{table}.csv"

    def log(self, rule: str, job: str = "") -> str:
        return f"{self.results}/logs/{rule}/{job}".rstrip("/") + ".log"

    def timing(self, rule: str, job: str = "") -> str:
        return f"{self.results}/timings/{rule}/{job}".rstrip("/") + ".tsv"
