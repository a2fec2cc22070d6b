"""The HTML pages: a study's report, made from its tables alone, and the audit of any model."""
