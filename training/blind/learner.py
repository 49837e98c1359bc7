"""The network in floating point, and learning from lessons by Adam."""

from itertools import chain, count

import numba
import numpy as np

from solver.engine.blind.facts import FAMILIES, FEATURES
from solver.engine.blind.network import OUTPUTS, PROMISE
from solver.engine.blind.vectors import (
    CEILING,
    FIRST_SCALE,
    OUTPUT_SCALE,
    PEAK,
    POOLS,
    SECOND_SCALE,
    SECOND_UNITS,
    TABLE,
    TOTAL,
    TOTAL_SHARE,
    UNITS,
)
from solver.engine.core.jit import fields
from training.blind.selfplay import GOES_ON, REPLY

LAYERS = fields(
    first=(np.float32, (FEATURES, UNITS)),
    second=(np.float32, (POOLS * UNITS, SECOND_UNITS)),
    outputs=(np.float32, (OUTPUTS, SECOND_UNITS)),
)
f32 = np.float32
_CONTRAST, _GUIDANCE = 3, 0.3  # weights in the loss, of a difference between exits and of the order of search
_MOMENTUM, _MEMORY, _DECAY, _SHARED_PACE = 0.9, 0.999, 0.01, 0.7
_LEAST_SIZE = f32(0.05)  # of a slope, so that a rare fact does not jump
_TINY = f32(1e-20)  # keeps idle weights clear of denormal numbers, which are slow
_compiled = numba.njit(fastmath=True, error_model="numpy")


def layers(weights):
    """The layers of a flat array of weights."""
    return tuple(weights.view(LAYERS)[name][0] for name in LAYERS.names)


def untrained():
    random, weights = np.random.default_rng(0), np.zeros(LAYERS.itemsize // 4, f32)
    for layer, mean, spread in zip(layers(weights), (0.002, 0.005, 0), (0.02, 0.07, 0.1), strict=True):
        layer[:] = random.normal(mean, spread, layer.shape)
    return weights


def to_whole_numbers(weights):
    first, second, outputs = layers(weights)
    paired = second.reshape(-1, 2, SECOND_UNITS).swapaxes(1, 2)
    scaled = {"first": first * FIRST_SCALE, "second": paired * SECOND_SCALE, "outputs": outputs * OUTPUT_SCALE}
    return {name: layer.round().clip(-(2**15), 2**15 - 1).astype(np.int16) for name, layer in scaled.items()}


def to_floats(network):
    second = network["second"].swapaxes(1, 2)
    scaled = (network["first"] / FIRST_SCALE, second / SECOND_SCALE, network["outputs"] / OUTPUT_SCALE)
    return np.concatenate([layer.ravel() for layer in scaled]).astype(f32)


class Adam:
    """Weights that descend a slope, each at a pace that suits the usual size of its own."""

    def __init__(self, weights, decay):
        self.state, self._decay = np.zeros((3, len(weights)), f32), decay
        self.weights, self._speed, self._size = self.state
        self.weights[:], self._size[:], self.slope = weights, 0.01, np.zeros_like(weights)

    def step(self, rate):
        _descend(self.weights, self.slope, self._speed, self._size, f32(rate), f32(1 - rate * self._decay))


class Learner:
    """A fact's row is its own weights and a row for each of its traits, so that rare facts learn from similar ones."""

    def __init__(self, weights, columns):
        self._columns, (self._facts, self._traits) = columns, _traits_of_facts()
        self.own, self.shared = Adam(weights, _DECAY), Adam(np.zeros((self._traits.max() + 1) * UNITS, f32), 0)

    def weights(self):
        weights = self.own.weights.copy()
        _add_rows(layers(weights)[0], self._facts, self.shared.weights.reshape(-1, UNITS), self._traits)
        return weights

    def learn(self, lessons, batch, teacher, rate):
        """One step towards what the `teacher` now makes of the replies, so that an old lesson does not hold it back."""
        slope, targets = self.own.slope, _targets(teacher, lessons, batch, self._columns)
        _find_slope(self.weights(), lessons["samples"], batch, targets, self._columns, slope)
        _add_rows(self.shared.slope.reshape(-1, UNITS), self._traits, layers(slope)[0], self._facts)
        self.own.step(rate)
        self.shared.step(rate * _SHARED_PACE)


def _traits_of_facts():
    """Pairs of a fact and a trait. A trait is the value of one of its counts, or of its first two, or of the rest."""
    pairs, traits = [], count()
    for family in FAMILIES:
        views = [np.moveaxis(family, axis, 0) for axis in range(family.ndim)]
        if family.ndim > 3:
            halves = family.reshape(family.shape[0] * family.shape[1], -1)
            views += [halves, halves.T]
        for facts, trait in zip(chain(*views), traits, strict=False):
            pairs += [(fact, trait) for fact in facts.flat]
    return np.array(sorted(pairs)).T.copy()


def judge(weights, samples, chosen, columns):
    """The outputs for the chosen (lesson, side) pairs, and the layers before them."""
    first, second, outputs = layers(weights)
    units, pools = np.empty((len(chosen), 1 + columns, UNITS), f32), np.zeros((len(chosen), POOLS, UNITS), f32)
    _pool(first, samples, chosen, columns, units, pools)
    hidden = np.maximum(pools.reshape(len(chosen), -1) @ second, 0)
    return hidden @ outputs.T, hidden, pools, units


def _targets(weights, lessons, batch, columns):
    targets = lessons["outcomes"][batch]
    places, sides = np.nonzero(targets == GOES_ON)
    chosen = np.stack([batch[places], REPLY + sides], axis=1)
    values = judge(weights, lessons["samples"], chosen, columns)[0]
    targets[places, sides] = chance(values[np.arange(len(chosen)), lessons["samples"]["output"][tuple(chosen.T)]])
    return targets


def _find_slope(weights, samples, batch, targets, columns, slope):
    """Add the gradient of the loss over a batch of lessons to `slope`."""
    chosen = np.stack([batch.repeat(2), np.tile([0, 1], len(batch))], axis=1)
    values, hidden, pools, units = judge(weights, samples, chosen, columns)
    taught, errors = (np.arange(len(chosen)), samples["output"][batch, :REPLY].ravel()), np.zeros_like(values)
    errors[taught] = _errors(values[taught].reshape(-1, 2), targets, taught[1][::2]).ravel()

    (_, second, outputs), (first_slope, second_slope, output_slope) = layers(weights), layers(slope)
    output_slope += errors.T @ hidden
    errors = (errors @ outputs) * (hidden > 0)
    second_slope += pools.reshape(len(chosen), -1).T @ errors
    _unpool(first_slope, samples, chosen, columns, units, pools, (errors @ second.T).reshape(pools.shape))


def _errors(values, targets, outputs):
    """Log loss on each exit, with more weight on their difference, which is all that decides a move."""
    errors = chance(values) - targets
    errors += _CONTRAST * (errors - errors[:, ::-1])
    misordered = _GUIDANCE * chance(values[:, 1:] - values[:, :1]) * [-1, 1]
    return np.where((outputs == PROMISE)[:, None], misordered, errors)


def chance(log_odds):
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@_compiled
def _add_rows(targets, target_rows, sources, source_rows):
    for index in range(len(target_rows)):
        target, source = targets[target_rows[index]], sources[source_rows[index]]
        for unit in range(UNITS):
            target[unit] += source[unit]


@_compiled
def _pool(rows, samples, chosen, columns, units, pools):
    table, sums = np.empty(UNITS, f32), np.empty(UNITS, f32)
    for index in range(len(chosen)):
        sample, start = samples[chosen[index, 0], chosen[index, 1]], 0
        total, peak = pools[index, TOTAL], pools[index, PEAK]
        for part in range(1 + columns):
            for unit in range(UNITS):
                sums[unit] = table[unit] if part else f32(0)
            for place in range(start, sample.ends[part]):
                row = rows[sample.features[place]]
                for unit in range(UNITS):
                    sums[unit] += row[unit]
            start, clipped = sample.ends[part], units[index, part]
            for unit in range(UNITS):
                clipped[unit] = min(max(sums[unit], f32(0)), f32(CEILING))
            if part:
                for unit in range(UNITS):
                    total[unit] += clipped[unit] * f32(1 / TOTAL_SHARE)
                    peak[unit] = max(peak[unit], clipped[unit])
            else:
                for unit in range(UNITS):
                    table[unit], pools[index, TABLE, unit] = sums[unit], clipped[unit]


@_compiled
def _unpool(slope, samples, chosen, columns, units, pools, errors):
    table, error = np.empty(UNITS, f32), np.empty(UNITS, f32)
    for index in range(len(chosen)):
        sample, peak = samples[chosen[index, 0], chosen[index, 1]], pools[index, PEAK]
        of_total, of_peak, of_table = errors[index, TOTAL], errors[index, PEAK], errors[index, TABLE]
        table[:] = 0
        for part in range(columns, -1, -1):
            clipped = units[index, part]
            if part:
                for unit in range(UNITS):
                    pooled = of_total[unit] * f32(1 / TOTAL_SHARE) + of_peak[unit] * f32(clipped[unit] == peak[unit])
                    error[unit] = pooled * f32((clipped[unit] > 0) & (clipped[unit] < CEILING))
                    table[unit] += error[unit]
            else:
                for unit in range(UNITS):
                    error[unit] = table[unit] + of_table[unit] * f32((clipped[unit] > 0) & (clipped[unit] < CEILING))
            for place in range(sample.ends[part - 1] if part else 0, sample.ends[part]):
                row = slope[sample.features[place]]
                for unit in range(UNITS):
                    row[unit] += error[unit]


@_compiled
def _descend(weights, slope, speed, size, rate, kept):
    """One step, which clears the slope."""
    for index in range(len(weights)):
        speed[index] += (slope[index] - speed[index]) * f32(1 - _MOMENTUM) + _TINY
        size[index] += (slope[index] * slope[index] - size[index]) * f32(1 - _MEMORY) + _TINY
        weights[index] = kept * weights[index] - rate * speed[index] / (np.sqrt(size[index]) + _LEAST_SIZE)
        slope[index] = 0
