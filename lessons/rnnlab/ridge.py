"""The networks' rival on real data: one ridge regression for each hour of tomorrow."""

import numpy as np

from rnnlab.midnights import Midnights, Scale
from rnnlab.series import DAY

BENDS = (0.25, 0.5, 0.75, 0.9)


class HourlyRidge:
    """Fits on `train` when built. Call it on other days for a forecast in real units: (days, 24).

    Each known input's line may bend at its `bends` quantiles, as demand does against temperature.
    """

    def __init__(
        self, train: Midnights, penalty: float = 0.3, bends: tuple[float, ...] = BENDS
    ) -> None:
        self.scale = Scale(train)
        train = self.scale.standardise(train)
        self.knots = np.quantile(np.concatenate(train.known[:, -DAY:]), bends, axis=0)
        self.weights = []
        for x, y in zip(self._features(train), train.truth.T, strict=True):
            penalties = penalty * np.eye(x.shape[1])
            penalties[0, 0] = 0  # the intercept goes free
            self.weights.append(np.linalg.solve(x.T @ x + penalties, x.T @ y))

    def __call__(self, days: Midnights) -> np.ndarray:
        features = self._features(self.scale.standardise(days))
        hours = [x @ weights for x, weights in zip(features, self.weights, strict=True)]
        return self.scale.restore(np.stack(hours, axis=1))

    def _features(self, days: Midnights) -> list[np.ndarray]:
        """For each hour of tomorrow, a (days, features) matrix."""
        hinges = [np.maximum(days.known - knot, 0) for knot in self.knots]
        known = np.concatenate([days.known, *hinges], axis=-1)  # (days, 72, columns)
        shared = [
            np.ones(len(days)),
            days.today,
            days.today[:, -1],  # twice over, so that the newest reading is penalised least
            np.eye(7)[days.clock[:, -DAY // 2] // DAY],  # tomorrow's weekday, one-hot
            known[:, -DAY - 1],
            known[:, -2 * DAY : -DAY].mean(axis=1),
            known[:, -DAY:].mean(axis=1),
        ]
        features = []
        for hour in range(DAY):
            now, before = 2 * DAY + hour, DAY + hour  # this hour, tomorrow and today
            lags = [days.today[:, hour], days.past[:, hour - 2 * DAY], days.last_week[:, hour]]
            # Buildings warm slowly, so the six hours that lead up to this one matter too.
            lead_up = [known[:, end - 6 : end].mean(axis=1) for end in (now, before)]
            columns = [*shared, *lags, known[:, now], known[:, before], *lead_up]
            features.append(np.column_stack(columns))
        return features
