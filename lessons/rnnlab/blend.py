"""Weighs several forecasts by their past errors, and puts lesson 7's band around the result.

Every table is (days, 24), with tomorrow last. `truth` is NaN where nothing was observed. A day's
weights and band come from earlier days alone, so its errors are those of a real forecast. With a
`delay` of 1 they leave out the day before too, which is not over when the forecast is issued.
"""

import numpy as np

from rnnlab.conformal import adaptive_margins, interpolated_margin
from rnnlab.readings import filled
from rnnlab.series import DAY

LEVEL = 0.8
FEWEST_ERRORS = 4  # fewer days cannot support a promise of 80%
CALIBRATION_DAYS = 56
FADING = 0.97  # a day's errors count this much less with each day that passes
NEARBY = np.exp(-abs(np.subtract.outer(np.arange(DAY), np.arange(DAY))) / 3)
SHARPNESS = 8  # at this power, an error 9% larger halves a weight


def weigh(
    forecasts: np.ndarray,
    truth: np.ndarray,
    delay: int,
    trust: np.ndarray | None = None,
    sharpness: float = SHARPNESS,
) -> np.ndarray:
    """A weight for each of `forecasts`, (methods, days, 24), by its errors at nearby hours.

    Methods that have erred equally, or not yet at all, share the weight in proportion to `trust`.
    """
    ago = np.subtract.outer(np.arange(len(truth)), np.arange(len(truth)))
    errors = np.where(ago > delay, FADING**ago, 0) @ np.nan_to_num(abs(forecasts - truth)) @ NEARBY
    merit = np.divide(errors.min(axis=0), errors, out=np.ones_like(errors), where=errors > 0)
    weights = merit**sharpness * (1 if trust is None else trust[:, None, None])
    return weights / weights.sum(axis=0)


def blended(forecasts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean, taken so that where all the forecasts agree it is exactly their value."""
    return forecasts[0] + (weights * (forecasts - forecasts[0])).sum(axis=0)


def band(forecast: np.ndarray, truth: np.ndarray, delay: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the band. They are NaN on the first days, which only size it."""
    errors = filled(truth - forecast).reshape(truth.shape)
    first, later = np.split(errors, [FEWEST_ERRORS])
    margins = adaptive_margins(
        first, later, LEVEL, memory=CALIBRATION_DAYS, size=interpolated_margin
    )
    reach = np.vstack([np.full((FEWEST_ERRORS + delay, DAY), np.nan), margins])[: len(truth)]
    return forecast - reach, forecast + reach
