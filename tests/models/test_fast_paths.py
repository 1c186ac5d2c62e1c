"""Each fast path against the plain PyTorch that it replaces."""

import copy

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from paradigmlib.corpus import Vocabulary
from paradigmlib.models.attention import Network
from paradigmlib.models.neural import Settings
from paradigmlib.models.steps import CandidateSampler, ExactLoss, ExactStep, RowAdamW, SampledStep
from paradigmlib.models.trainer import Batches


@pytest.mark.parametrize(("tokens", "words"), [(1, 2), (7, 16), (53, 101)])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 3e-2), (torch.float16, 4e-3)]
)
def test_tiled_loss_equals_cross_entropy(tokens, words, dtype, tolerance):
    torch.manual_seed(0)
    o, projection = (torch.randn(n, 9, requires_grad=True) for n in (tokens, words))
    targets = torch.randint(words, (tokens,))
    plain = 0.5 * cross_entropy(o @ projection.T, targets, reduction="sum")
    expected = [plain, *torch.autograd.grad(3 * plain, [o, projection])]
    exact = ExactLoss(projection, dtype)
    exact.rows, exact.tile = 20, 16
    for _ in range(2):  # the second call reuses the first one's memory
        loss = exact(o, projection, targets, 0.5)
        found = [loss, *torch.autograd.grad(3 * loss, [o, projection])]
        for ours, theirs in zip(found, expected, strict=True):
            assert (ours - theirs).norm() <= tolerance * (theirs.norm() + 1)


@pytest.mark.parametrize("size", [40.0, 80.0, 300.0])
@pytest.mark.parametrize("offset", [-2, 0, 2])  # all scores far below zero, around it, far above
def test_tiled_loss_survives_huge_scores(size, offset):
    o = torch.tensor([[size], [-size], [0.1]], requires_grad=True)
    projection = (torch.linspace(-1, 1, 40)[:, None] + offset).requires_grad_()
    targets = torch.tensor([0, 0, 5])
    exact = ExactLoss(projection, torch.float32)
    exact.tile = 16
    for rows in ([0], [1], [0, 1, 2]):
        plain = cross_entropy(o[rows] @ projection.T, targets[rows], reduction="sum")
        loss = exact(o[rows], projection, targets[rows])
        torch.testing.assert_close(
            [loss, *torch.autograd.grad(loss, [o, projection])],
            [plain, *torch.autograd.grad(plain, [o, projection])],
            rtol=1e-3,
            atol=1e-2,
        )


@pytest.mark.parametrize("loss", ["exact", "sampled"])
def test_steps_equal_plain_training(grammar_corpus, loss):
    """With every word a candidate and dense updates, the sampled loss is the exact one too."""
    vocabulary = Vocabulary.from_corpus(grammar_corpus, 100)
    settings = Settings("pos", dim=8, width=16)
    network = Network(len(vocabulary), settings).initialise(vocabulary.counts)
    plain = copy.deepcopy(network)
    adamw = torch.optim.AdamW(plain.parameters(), lr=0.001, weight_decay=0.01)
    step = (
        ExactStep(network, torch.float32)
        if loss == "exact"
        else SampledStep(network, torch.float32, vocabulary.counts, by_row=("projection",))
    )
    batches = Batches(grammar_corpus, vocabulary, settings)
    for batch in (batches[i] for i in range(5)):
        words = torch.from_numpy(batch.words)
        o = plain(plain.embeddings[words], plain.lay_out(batch.lengths))
        expected = cross_entropy(o @ plain.projection.T, words)
        adamw.zero_grad()
        expected.backward()
        adamw.step()
        assert step(batch).item() == pytest.approx(expected.item(), rel=1e-5)
    torch.testing.assert_close(network.state_dict(), plain.state_dict(), atol=2e-5, rtol=0)


def test_row_updates_equal_adamw_on_used_rows_and_leave_the_rest():
    torch.manual_seed(0)
    table, used = torch.nn.Embedding(6, 3), torch.tensor([1, 4])
    before = table.weight.detach().clone()
    plain = before[used].requires_grad_()
    ours = RowAdamW(table, ["weight"], 0.1, scaled=False)
    theirs = torch.optim.AdamW([plain], lr=0.1, weight_decay=0.01)
    for _ in range(4):
        ours.step(ours.rows("weight", used).pow(3).sum())
        theirs.zero_grad()
        plain.pow(3).sum().backward()
        theirs.step()
    torch.testing.assert_close(table.weight[used], plain)
    assert torch.equal(table.weight[[0, 2, 3, 5]], before[[0, 2, 3, 5]])


def test_an_overflow_in_float16_skips_the_step():
    table = torch.nn.Embedding(3, 2)
    before = table.weight.detach().clone()
    optimiser = RowAdamW(table, ["weight"], 0.1, scaled=True)
    scale = optimiser.scaler.get_scale()
    optimiser.step((optimiser.rows("weight", torch.tensor([1])).half() * 100).float().sum())
    assert torch.equal(table.weight, before)
    assert optimiser.scaler.get_scale() == scale / 2


def test_candidates_are_included_as_often_as_the_correction_says():
    random, counts = np.random.default_rng(0), 5000 // np.arange(1, 201)
    sampler, draws = CandidateSampler(counts, 30), 4000
    seen, stated = np.zeros(200), np.zeros(200)
    for _ in range(draws):
        # Word 0 is the slot's own word; the other 19 come from the rest of the batch.
        batch = np.r_[0, random.choice(200, 19, p=sampler.frequency)]
        candidates, log_inclusion = sampler.draw(batch, random)
        seen[candidates] += 1
        stated[candidates] = np.exp(log_inclusion)
    assert sampler.inclusion.sum() == pytest.approx(30)
    assert (abs(seen / draws - stated) <= 4 * np.sqrt(stated * (1 - stated) / draws) + 1e-6).all()
