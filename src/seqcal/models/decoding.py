"""From inputs to strings, greedily or by beam search, with their exact probabilities."""

import torch
from torch import Tensor
from torch.nn import functional

from seqcal.errors import InputError
from seqcal.models.ctc_search import best_ctc_strings
from seqcal.models.heads import StepHead
from seqcal.models.outputs import FrameOutput, Output
from seqcal.models.recognizer import Recognizer
from seqcal.models.strings import needed_width, to_width


@torch.no_grad()
def decode(model: Recognizer, inputs: Tensor, beam: int = 1) -> tuple[Output, Tensor]:
    """An output, and one string a sample: `output.log_confidence(strings)` is exact for them."""
    if beam < 1:
        raise InputError(f"the beam must be 1 or more, not {beam}")
    if beam > 1 and isinstance(head := model.decoder, StepHead):
        frames, lengths = model.encode(inputs)
        strings = _search_steps(head, frames, lengths, beam)
        # One more pass costs less than carrying every beam's logits through the search.
        return head(frames, strings, lengths), strings

    output: Output = model(inputs)
    if beam == 1:
        return output, output.greedy()
    if isinstance(output, FrameOutput):
        return output, best_ctc_strings(output, beam)[0][:, 0]
    raise InputError(
        f"{type(model).__name__} cannot be decoded with a beam: its head is neither CTC nor a "
        "subclass of StepHead"
    )


def _search_steps(head: StepHead, frames: Tensor, lengths: Tensor | None, beam: int) -> Tensor:
    """The most probable ending of any prefix in the beam. Ended strings take no place in it."""
    memory, state = head.begin(frames, lengths)
    fed = head.start(frames)
    samples = torch.arange(len(frames), device=frames.device)
    prefixes = fed.new_zeros(len(frames), 1, head.max_length + 1)
    scores = torch.zeros(len(frames), 1, device=frames.device)
    best, best_score = prefixes[:, 0], scores[:, 0] - torch.inf

    for length in range(head.max_length + 1):
        logits, state = head.step(memory, state, fed)
        extended = scores[..., None] + functional.log_softmax(logits.float(), -1)

        ended_score, ended = extended[..., 0].max(1)
        best = torch.where((ended_score > best_score)[:, None], prefixes[samples, ended], best)
        best_score = best_score.maximum(ended_score)

        grown = extended[..., 1:].flatten(1)
        scores, picked = grown.topk(min(beam, grown.shape[1]))
        if (best_score >= scores[:, 0]).all():  # growing only makes a prefix less probable
            break
        symbols = logits.shape[-1] - 1
        source, fed = picked // symbols, picked % symbols + 1
        state = tuple(part[samples[:, None], source] for part in state)
        prefixes = prefixes[samples[:, None], source]
        prefixes[..., length] = fed
    return to_width(best, needed_width(best))
