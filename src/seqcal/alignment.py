"""Lines a prediction up with its label."""

from collections.abc import Sequence

# A substitution costs as much as a deletion and an insertion, and wins the tie.
SUBSTITUTION, GAP = 2, 1


def align(
    label: Sequence[object], prediction: Sequence[object]
) -> list[tuple[int | None, int | None]]:
    """Pairs of places in the two, at the least edit cost. None is a gap."""
    if label == prediction:
        return [(place, place) for place in range(len(label))]

    def pairing(i: int, j: int) -> int:
        return cost[i - 1][j - 1] + SUBSTITUTION * (label[i - 1] != prediction[j - 1])

    cost = [[GAP * (i + j) for j in range(len(prediction) + 1)] for i in range(len(label) + 1)]
    for i in range(1, len(label) + 1):
        for j in range(1, len(prediction) + 1):
            cost[i][j] = min(pairing(i, j), cost[i - 1][j] + GAP, cost[i][j - 1] + GAP)

    pairs: list[tuple[int | None, int | None]] = []
    i, j = len(label), len(prediction)
    while i or j:
        if i and j and cost[i][j] == pairing(i, j):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif i and cost[i][j] == cost[i - 1][j] + GAP:
            i -= 1
            pairs.append((i, None))
        else:
            j -= 1
            pairs.append((None, j))
    return pairs[::-1]
