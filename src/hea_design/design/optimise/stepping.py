"""How far a climber moves on the slopes that it meets. Strides are in atomic fraction."""

from abc import ABC, abstractmethod

import numpy as np

STRIDE_LIMITS = (0.003, 0.08)
FASTER, SLOWER = 1.3, 0.5
MOMENTUM, FIRST_SPEED, LAST_SPEED = 0.5, 3, 0.2


class Stepping(ABC):
    """The memory of one climb of n recipes."""

    def __init__(self, stride: np.ndarray) -> None:
        self._stride, self._last = stride, np.zeros(1)

    @abstractmethod
    def step(self, slope: np.ndarray, is_free: np.ndarray, done: float) -> np.ndarray:
        """The move (n, genes). A gene is not free where its slope points past its bound."""


class Rprop(Stepping):
    """Each gene's stride grows while its slope keeps its sign. This crosses a wide space soon."""

    def step(self, slope: np.ndarray, is_free: np.ndarray, done: float) -> np.ndarray:
        sign = np.sign(slope)
        turn, self._last = sign * self._last, sign
        factor = np.where(turn > 0, FASTER, np.where(turn < 0, SLOWER, 1))
        self._stride = (self._stride * factor).clip(*STRIDE_LIMITS)
        return self._stride * sign


class Momentum(Stepping):
    """Steps shrink, and average the last directions. This slides along a limit without zigzags."""

    def step(self, slope: np.ndarray, is_free: np.ndarray, done: float) -> np.ndarray:
        slope = slope * is_free
        direction = slope / (np.linalg.norm(slope, axis=1, keepdims=True) + 1e-9)
        self._last = MOMENTUM * self._last + direction
        return self._last * self._stride * FIRST_SPEED * (LAST_SPEED / FIRST_SPEED) ** done
