"""Matrix products in 8 bits stay close to the exact ones."""

import pytest
import torch

from groundsight.models.local.networks import integers

pytestmark = pytest.mark.skipif(not integers.available(), reason="needs an x86 processor")


@pytest.fixture
def layers():
    torch.manual_seed(0)
    exact = torch.nn.Linear(256, 128)
    return exact, integers.IntegerLinear(exact.weight, exact.bias)


def error(found, wanted):
    return float((found - wanted).norm() / wanted.norm())


@torch.inference_mode()
def test_one_huge_channel_does_not_drown_the_others(layers):
    exact, _ = layers
    exact.weight[:, 7] = 0
    inputs = torch.randn(2, 30, 256)
    inputs[..., 7] = 40
    rough = integers.IntegerLinear(exact.weight, exact.bias)
    unrotated = (inputs * 127 / 40).round() * 40 / 127
    assert error(rough(inputs), exact(inputs)) < error(exact(unrotated), exact(inputs)) / 2


@torch.inference_mode()
def test_a_token_gives_the_same_result_in_any_batch(layers):
    _, rough = layers
    inputs = torch.randn(8, 256)
    inputs[1:] *= 1000
    assert error(rough(inputs)[:1], rough(inputs[:1])) < 1e-3


@torch.inference_mode()
def test_zeros_give_the_bias(layers):
    exact, rough = layers
    assert torch.allclose(rough(torch.zeros(3, 256)), exact.bias.expand(3, -1))


@torch.inference_mode()
def test_the_largest_products_do_not_overflow():
    # Once rotated, every channel of these is at its limit.
    spikes = torch.eye(64)[:1].repeat(64, 4)
    assert error(integers.IntegerLinear(spikes, None)(spikes), spikes @ spikes.T) < 1e-3
