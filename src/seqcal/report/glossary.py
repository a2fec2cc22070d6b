"""What each metric is called and what it means, in the order of display."""

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    meaning: str
    percent: bool = True


GLOSSARY = {
    "anls": Metric("ANLS", "mean similarity to the references"),
    "accuracy": Metric("Accuracy", "answers that are right"),
    "mean_confidence": Metric("Mean confidence", "the accuracy that the model claims"),
    "ece": Metric("ECE", "mean gap between the two, by bin"),
    "ece_floor": Metric("ECE noise floor", "ECE that chance alone can reach"),
    "custom_ece": Metric("Custom ECE", "ECE with your settings"),
    "ace": Metric("ACE", "ECE with bins of equal size"),
    "mce": Metric("MCE", "largest gap of a bin"),
    "smooth_ece": Metric("Smooth ECE", "ECE with a kernel in place of bins"),
    "debiased_ece": Metric("Debiased ECE", "root mean squared gap, less noise"),
    "brier": Metric("Brier", "mean squared error of confidence"),
    "nll": Metric("NLL", "log loss of confidence, in nats", percent=False),
    "auroc": Metric("AUROC", "right answers ranked above wrong"),
    "aurc": Metric("AURC", "mean error over all thresholds"),
    "anls_aurc": Metric("AURC on ANLS", "AURC with 1 - ANLS as the error"),
    "e_aurc": Metric("E-AURC", "AURC beyond a perfect ranking's"),
    "augrc": Metric("AUGRC", "mean share of unnoticed errors"),
    "ood_auroc": Metric("OOD AUROC", "these items ranked above the others"),
    "macro_f1": Metric("Macro F1", "mean F1 of the classes"),
    "class_brier": Metric("Class Brier", "squared error over all classes"),
    "class_nll": Metric("Class NLL", "log loss of the label, in nats", percent=False),
    "top_label_ece": Metric("Top-label ECE", "ECE within each predicted class"),
    "top_r_ece": Metric("Top-r ECE", "ECE of the r-th choice"),
    "within_top_r_ece": Metric("Within-top-r ECE", "ECE of the first r choices together"),
    "class_wise_ece": Metric("Class-wise ECE", "ECE of every class's probability"),
    "canonical_error": Metric("Canonical error", "error of whole probability vectors"),
}
