"""The laws that rewards are drawn from. A parameter may be an array, with one value for each run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


@dataclass(frozen=True)
class Gaussian:
    mean: Any
    variance: Any = 1.0
    name: ClassVar[str] = "gaussian"

    def __getitem__(self, arms: Array) -> Gaussian:
        variance = self.variance.take(arms) if isinstance(self.variance, np.ndarray) else self.variance
        return Gaussian(self.mean.take(arms), variance)

    def draw(self, rng: np.random.Generator, size: int, spread: float = 1) -> Array:
        """With a `spread` above 1, values that are rare under the law become common."""
        return self.shaped(spread * self.noise(rng, size))

    def noise(self, rng: np.random.Generator, shape: int | tuple[int, int]) -> Array:
        return rng.standard_normal(shape)

    def shaped(self, noise: Array) -> Array:
        """Draws from the law, made from draws of `noise`, which no parameter affects."""
        return np.asarray(self.mean + np.sqrt(self.variance) * noise)

    def log_density(self, x: Any) -> Any:
        return -((x - self.mean) ** 2) / (2 * self.variance) - np.log(2 * np.pi * self.variance) / 2


@dataclass(frozen=True)
class Coin:
    """Bernoulli."""

    mean: Any
    name: ClassVar[str] = "bernoulli"

    def __getitem__(self, arms: Array) -> Coin:
        return Coin(self.mean.take(arms))

    def draw(self, rng: np.random.Generator, size: int, spread: float = 1) -> Array:
        chance = self.mean if spread == 1 else np.where(self.mean * (1 - self.mean) > 0, 0.5, self.mean)
        return Coin(chance).shaped(self.noise(rng, size))

    def noise(self, rng: np.random.Generator, shape: int | tuple[int, int]) -> Array:
        return rng.random(shape)

    def shaped(self, noise: Array) -> Array:
        return np.asarray(noise < self.mean, dtype=float)

    def log_density(self, x: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(np.where(x == 1, self.mean, np.where(x == 0, 1 - self.mean, 0.0)))


type Law = Gaussian | Coin
FAMILIES: dict[str, type[Law]] = {family.name: family for family in (Gaussian, Coin)}


def instance(family: str, means: Sequence[float]) -> Law:
    """The arms of a bandit, as one law with an array of means. Gaussian arms have variance 1."""
    return FAMILIES[family](np.array(means, dtype=float))
