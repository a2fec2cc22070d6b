"""Where an experiment's files lie. Braces are a rule's wildcards."""

CACHE = "results/cache"
METHOD = "{benchmark}/{model}/{method}"
METHOD_TABLES = ("metrics", "reliability", "temperatures", "sweeps")
TABLES = (*METHOD_TABLES, "comparisons")


class Layout:
    def __init__(self, name: str) -> None:
        self.results = results = f"results/{name}"
        self.store = f"{CACHE}/data/{{store}}"
        self.corrupted = f"{CACHE}/corrupted/{{store}}"
        self.base = f"{results}/weights/{{benchmark}}/{{model}}/base"
        self.finetuned = f"{results}/weights/{METHOD}/{{setting}}"
        self.language_model = f"{results}/mining/{{benchmark}}/language_model.safetensors"
        self.perception = f"{results}/mining/{{benchmark}}/perception.safetensors"
        self.semantic = f"{results}/mining/{{benchmark}}/semantic.safetensors"
        self.validation = f"{results}/predictions/{METHOD}/validation"
        self.test = f"{results}/predictions/{METHOD}/test"
        self.model = f"{results}/models/{METHOD}"
        self.choice = f"{results}/parts/{METHOD}/choice.json"
        self.parts = {table: f"{results}/parts/{METHOD}/{table}.csv" for table in METHOD_TABLES}
        self.comparisons = f"{results}/parts/{{benchmark}}/{{model}}.comparisons.csv"
        self.table = f"{results}/{{table}}.csv"
        self.samples = f"{results}/samples.csv"
        self.provenance = f"{results}/provenance.json"
        self.tables = [*(self.table.format(table=t) for t in TABLES), self.samples, self.provenance]
        self.report = f"reports/{name}/report.html"
        self.report_tables = [table.replace("results/", "reports/", 1) for table in self.tables]

    def archive(self, weights: str) -> str:
        return weights.replace(f"{self.results}/weights/", f"{self.results}/archive/")

    def log(self, rule: str, job: str = "") -> str:
        return f"{self.results}/logs/{rule}/{job}".rstrip("/") + ".log"

    def timing(self, rule: str, job: str = "") -> str:
        return f"{self.results}/timings/{rule}/{job}".rstrip("/") + ".tsv"
