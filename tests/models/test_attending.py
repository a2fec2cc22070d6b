import torch
from torch import nn

from seqcal.models.heads import AttentionHead


def by_the_textbook(head, frames, fed, lengths):
    """Bahdanau's attention and torch's own LSTM cell, with autograd."""
    cell, hidden = nn.LSTMCell(1, 1), frames.new_zeros(len(frames), head.query.in_features)
    state, steps, width = (hidden, hidden), [], frames.shape[2]
    padding = torch.arange(frames.shape[1]) >= lengths[:, None]
    for tokens in fed.T:
        energy = head.score((head.key(frames) + head.query(state[0])[:, None]).tanh())
        glimpse = (energy.masked_fill(padding[..., None], -torch.inf).softmax(1) * frames).sum(1)
        weights = {
            "weight_ih": torch.cat([head.gates.weight[:, :width], head.embed.weight.T], 1),
            "weight_hh": head.gates.weight[:, width:],
            "bias_ih": head.gates.bias,
            "bias_hh": torch.zeros_like(head.gates.bias),
        }
        inputs = torch.cat([glimpse, nn.functional.one_hot(tokens, head.start_token + 1)], 1)
        state = torch.func.functional_call(cell, weights, (inputs, state))
        steps.append(head.classify(state[0]))
    return torch.stack(steps, 1)


def test_logits_and_every_gradient_equal_those_of_the_textbook_decoder():
    torch.manual_seed(0)
    head = AttentionHead(6, 4, classes=5, max_length=8).double()
    frames = torch.randn(3, 7, 6, dtype=torch.float64, requires_grad=True)
    fed, lengths = torch.randint(6, (3, 5)), torch.tensor([7, 2, 4])
    ours, theirs = head.forced(frames, fed, lengths), by_the_textbook(head, frames, fed, lengths)
    torch.testing.assert_close(ours, theirs)

    pull, leaves = torch.randn_like(ours), [frames, *head.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(y, leaves, pull) for y in (ours, theirs)))
