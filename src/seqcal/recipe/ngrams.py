"""A language model of the training labels: n-grams of symbols, smoothed as by Witten and Bell."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from seqcal.metrics.samples import Floats, Integers
from seqcal.text import Alphabet

ORDER = 6
MOST_SYMBOLS = 2_000_000
"""Of distinct labels, the commonest first. It bounds the memory that counting takes."""
MOST_NGRAMS = 1_000_000
"""The commonest are kept, which bounds the file."""
CROWD = 10
"""How many distinct private labels must share an n-gram."""
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Keys = NDArray[np.uint64]
Weights = NDArray[np.float32]


@dataclass(frozen=True)
class Ngrams:
    """A symbol's probability is its n-gram's `share`, plus the context's `escape` times the
    probability after a context that is one shorter. Token 0 stands before and after a string."""

    keys: Keys
    """The hashes of n-grams and of contexts, in order. The first is the empty context's."""
    share: Weights
    escape: Weights

    @classmethod
    def count(cls, labels: Counter[str], alphabet: Alphabet, private: bool = False) -> Self:
        """Rare n-grams would spell out their labels. If those are `private`, none is counted."""
        tokens, weights = _stream(Counter(list(labels)) if private else labels, alphabet)
        written = weights > 0
        pairs = [(before[:-1], whole[1:]) for before, whole in _hashes(tokens)]
        contexts, grams = (
            np.concatenate([keys[written[1:]] for keys in side])
            for side in zip(*pairs, strict=True)
        )
        grams, first, each = np.unique(grams, return_index=True, return_inverse=True)
        counts = np.bincount(each, np.tile(weights[written], ORDER))
        if private:
            label = np.tile(np.cumsum(tokens == 0)[written] - (tokens[written] == 0), ORDER)
            shown_in = np.bincount(np.unique(label * len(grams) + each) % len(grams))
            grams, first, counts = (part[shown_in >= CROWD] for part in (grams, first, counts))
        contexts, context = np.unique(contexts[first], return_inverse=True)
        # Each kind of symbol that has followed a context counts once more, for those that have not.
        share = counts / np.bincount(context, counts + 1)[context]

        kept = np.lexsort((first, -counts))[:MOST_NGRAMS]  # of equals, the shorter
        grams, contexts, share = grams[kept], contexts[context[kept]], share[kept]
        keys = np.unique(np.concatenate([np.zeros(1, np.uint64), grams, contexts], dtype=np.uint64))
        own, taken = (
            np.bincount(keys.searchsorted(k), share, len(keys)) for k in (grams, contexts)
        )
        return cls(keys, own.astype(np.float32), (1 - taken).astype(np.float32))

    def log_probability(self, strings: Integers, classes: int) -> Floats:
        """Of each of [..., tokens] strings and its end. They are padded with at least one 0."""
        flat = strings.reshape(-1, strings.shape[-1])
        sizes = np.count_nonzero(flat, 1) + 1
        padded = np.pad(flat, ((0, 0), (ORDER - 1, 0)))
        places = np.arange(padded.shape[1]) - (ORDER - 1)
        inside = places < sizes[:, None]
        # The last of the padding is scored too, and then dropped: it is the first token's context.
        at = np.flatnonzero(np.broadcast_to(places >= -1, inside.shape)[inside])

        probability, escape = np.full(len(at), 1 / classes), self.escape[:1].repeat(len(at))
        for _, grams in _hashes(padded[inside]):
            share, next_escape = self._look_up(grams[at])
            probability, escape = share + escape * probability, np.roll(next_escape, 1)
        starts = np.cumsum(sizes + 1) - (sizes + 1)
        probability[starts] = 1
        return np.add.reduceat(np.log(probability), starts).reshape(strings.shape[:-1])

    def _look_up(self, keys: Keys) -> tuple[Weights, Weights]:
        """Each one's share, and its escape as a context."""
        distinct, each = np.unique(keys, return_inverse=True)  # a search in order stays in cache
        places = self.keys.searchsorted(distinct).clip(max=len(self.keys) - 1)
        known = self.keys[places] == distinct
        share = np.where(known, self.share[places], 0)
        return share[each], np.where(known, self.escape[places], 1)[each]


def _stream(labels: Counter[str], alphabet: Alphabet) -> tuple[Integers, Floats]:
    """The labels' tokens end to end, and how often each was written: 0 for the padding between."""
    tokens, weights = [0] * (ORDER - 1), [0] * (ORDER - 1)
    symbols = 0
    for label, count in labels.most_common():
        if alphabet.can_write(label):
            tokens += [*alphabet.encode(label), *[0] * (ORDER - 1)]
            weights += [*[count] * (len(label) + 1), *[0] * (ORDER - 2)]
            if (symbols := symbols + len(label) + 1) >= MOST_SYMBOLS:
                break
    return np.array(tokens), np.array(weights, np.float64)


def _hashes(tokens: Integers) -> Iterator[tuple[Keys, Keys]]:
    """For n from 1 to ORDER, those of the n - 1 and of the n tokens that end at each place."""
    shorter, numbered = np.zeros(len(tokens), np.uint64), tokens.astype(np.uint64) + np.uint64(1)
    for _ in range(ORDER):
        longer = np.roll(shorter, 1) * HASH_MULTIPLIER + numbered
        yield shorter, longer
        shorter = longer
