"""Shares out a reference's words among the items that were read in its place."""

from collections import defaultdict
from typing import NamedTuple

from rapidfuzz.distance import Indel

from seqcal.readers.recognisers.units import Unit
from seqcal.readers.references.regions import Region
from seqcal.readers.tokens import Choice, Token, keys, nearest_runs, parse_choices, split


class Shares(NamedTuple):
    """The reference words of each item, and those that no item answers for."""

    references: list[list[str]]
    missed: list[Token]


def reference_tokens(regions: list[Region], said: list[str], normalize: bool) -> list[Token]:
    lines: list[list[Choice]] = []
    for region in regions:
        if region.marked:
            lines.append(parse_choices(region.text))
        else:
            lines += [[[split(line)]] for line in region.text.splitlines()]
    runs = nearest_runs([choice for line in lines for choice in line], said, normalize)
    # Regions that output was seen to cover are all its to answer for, as one line would be.
    covered = bool(said) and all(region.extent for region in regions)
    numbers = [0 if covered else number for number, line in enumerate(lines) for _ in line]
    return [Token(word, number) for run, number in zip(runs, numbers, strict=True) for word in run]


def share_out(
    items: list[list[str]], reference: list[Token], unit: Unit, normalize: bool
) -> Shares:
    """The alignment matches as many words as it can. A line answers for the words it skipped."""
    one_line = len({token.line for token in reference}) <= 1
    if len(items) == 1 and (unit == "whole" or not items[0] or (unit == "line" and one_line)):
        return Shares([[token.text for token in reference]], [])

    words = [word for item in items for word in item]
    owners = [at for at, item in enumerate(items) for _ in item]
    said, wanted = keys(words, normalize), keys([token.text for token in reference], normalize)
    blocks = Indel.opcodes(said, wanted).as_matching_blocks()
    # The reference lines in which each item has a matched word.
    homes: dict[int, set[int]] = defaultdict(set)
    for block in blocks:
        for step in range(block.size):
            homes[owners[block.a + step]].add(reference[block.b + step].line)

    shares = Shares([[] for _ in items], [])
    at = done = 0
    for block in blocks:
        if normalize and "".join(said[at : block.a]) == "".join(wanted[done : block.b]):
            # The two differ only in where they put spaces.
            for same in range(at, block.a):
                shares.references[owners[same]].append(words[same])
            at, done = block.a, block.b
        for token in reference[done : block.b]:
            while at < block.a and max(homes[owners[at]], default=token.line) < token.line:
                at += 1
            before, after = (owners[i] if 0 <= i < len(owners) else None for i in (at - 1, at))
            if at < block.a and min(homes[owners[at]], default=token.line) <= token.line:
                owner = after
                homes[owners[at]].add(token.line)
                at += 1
            elif before == after:
                owner = before
            else:
                neighbours = (before, after) if unit == "line" else ()
                hosts = (n for n in neighbours if n is not None and token.line in homes[n])
                owner = next(hosts, None)
            if owner is None:
                shares.missed.append(token)
            else:
                shares.references[owner].append(token.text)
        for step in range(block.size):
            shares.references[owners[block.a + step]].append(reference[block.b + step].text)
        at, done = block.a + block.size, block.b + block.size
    return shares
