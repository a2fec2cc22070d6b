"""Phrases that notes share."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unreferenced(count: int, noun: str, example: str) -> str:
    return f"left out {counted(count, noun)} with no reference, such as {example!r}"


def unanswered(count: int, noun: str) -> str:
    return f"there is no output, and so no confidence, for {counted(count, noun)}"
