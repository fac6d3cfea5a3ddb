"""What a slider's travel stands for. The table's limits are often far wider than anything worth dragging through."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..table import Row

WIDEST_EVEN_RANGE = 100
REACH = 16  # a wide range is shown from a sixteenth of the usual value to sixteen times it
REACH_FROM_ZERO = 10_000


@dataclass(frozen=True)
class Scale:
    """Even in `value ** (1 / power)`; a power of 0 means even in its logarithm."""

    low: float
    high: float
    power: int

    @classmethod
    def around(cls, row: Row, usual: float | None) -> Scale:
        low, high = row.min or 0, row.max or 0
        if high - low <= WIDEST_EVEN_RANGE:
            return cls(low, high, 1)
        if usual and usual > 0 and low >= 0:
            return cls(max(low, usual / REACH), min(high, usual * REACH), 0)
        reach = max(REACH_FROM_ZERO, 2 * abs(usual or 0), REACH * low)
        return cls(max(low, -reach), min(high, reach), 3)

    def _straightened(self, value: float) -> float:
        return math.copysign(abs(value) ** (1 / self.power), value) if self.power else math.log(value)

    def share(self, value: float) -> float:
        start, end = self._straightened(self.low), self._straightened(self.high)
        return (self._straightened(min(max(value, self.low), self.high)) - start) / (end - start or 1)

    def value(self, share: float) -> float:
        start, end = self._straightened(self.low), self._straightened(self.high)
        place = start + share * (end - start)
        return place**self.power if self.power else math.exp(place)
