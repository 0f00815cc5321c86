"""Exercise 4: a band around tomorrow's 24 hours."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from grader.checks.conclusion import Conclusion
from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, tensor
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.checks.replies import one_number
from grader.checks.trials import Training
from grader.exercises.data import TEST_HOURS, Series
from grader.exercises.network import ANY_KIND, Model, day_plot
from grader.messages import say
from rnnlab.series import DAY, NOISE

QUANTILES = (0.1, 0.5, 0.9)  # a tuple, as in the starter
OTHER_QUANTILES = (0.3, 0.6, 0.8)
TRUE_OFFSETS = np.array([NormalDist(0, NOISE).inv_cdf(q) for q in QUANTILES])


def slopes(pred: np.ndarray, target: np.ndarray, quantiles: Sequence[float]) -> np.ndarray:
    """How fast the pinball loss grows with each prediction."""
    return (pred > target[..., None]) - np.array(quantiles)


def pinball(pred: np.ndarray, target: np.ndarray, quantiles: Sequence[float]) -> float:
    return float(np.mean(slopes(pred, target, quantiles) * (pred - target[..., None])))


def close(found: float, needed: float) -> bool:
    return bool(np.isclose(found, needed, rtol=1e-4))


def require_pinball(
    learner: Learner,
    random: np.random.Generator,
    batch: int,
    hours: int,
    quantiles: Sequence[float],
) -> None:
    # Off centre and uneven, so that every common slip gives a number of its own.
    pred = random.normal(np.linspace(-0.5, 1.5, len(quantiles)), 1, (batch, hours, len(quantiles)))
    target = random.normal(size=(batch, hours))
    reply = learner.call(tensor(pred, gradient=True), tensor(target), quantiles)
    found, needed = one_number(learner.name, reply["value"]), pinball(pred, target, quantiles)
    if not close(found, needed):
        counts = (len(quantiles), hours, batch, hours * len(quantiles), batch * hours, pred.size)
        advice = likely_cause(
            "quantiles",
            flipped=close(found, pinball(pred, target, [1 - q for q in quantiles])),
            summed=any(close(found, needed * count) for count in counts),
            quantiles_ignored=len(quantiles) == 3
            and close(found, pinball(pred, target, QUANTILES)),
            one_slope_each_side=True,
        )
        fact = say("quantiles.wrong_loss", found=found, needed=needed, quantiles=str(quantiles))
        raise Failed(fact, advice)
    gradient = reply["gradient"]
    if (
        gradient is None
        or gradient.shape != pred.shape
        or not np.allclose(gradient * pred.size, slopes(pred, target, quantiles), atol=1e-3)
    ):
        raise Failed(say("quantiles.no_gradient"), say("quantiles.stay_in_torch"))


def day_ahead(learner: Learner, seed: int) -> Outcome:
    series = Series(seed)
    x, y = series.training_set(horizon=DAY)
    model = Model(learner, ANY_KIND, steps=48, outputs=(DAY, len(QUANTILES)))
    model.train(tensor(x), tensor(y), QUANTILES)
    model.require_wiring(x)

    origins = TEST_HOURS[: 1 - DAY]
    hours = origins[:, None] + np.arange(DAY)
    pred = model.forecast_held_out(series.test_windows(origins), series)
    before, truth = model.predict_alone(x[0]), series.observe(hours)
    low, median, high = np.moveaxis(pred, -1, 0)
    metrics = {
        "pinball": pinball(pred, truth, QUANTILES),
        "floor": pinball(series.signal[hours][..., None] + TRUE_OFFSETS, truth, QUANTILES),
        "coverage": float(np.mean((low <= truth) & (truth <= high))),
        "crossed": float(np.mean((low > median) | (median > high))),
    }
    no_band = np.mean(np.abs(high - low)) < 0.2 * np.ptp(TRUE_OFFSETS)
    advice = model.training_advice() or likely_cause(
        "quantiles",
        order_reversed=np.mean(low > high) > 0.9,
        no_band=no_band,
        they_cross=metrics["crossed"] > CROSSED.high,
        huge_band=metrics["coverage"] > 0.98,
        narrow_band=metrics["coverage"] < COVERAGE.low,
        wide_band=metrics["coverage"] > COVERAGE.high,
    )
    midnights = slice(0, 3 * DAY, DAY)  # on a longer plot the band is too thin to see
    plot = day_plot("quantiles.plot", *(a[midnights] for a in (truth, median, low, high)))
    others = tensor(x), tensor(y), OTHER_QUANTILES
    outcome = model.outcome(metrics, advice, plot, again_with=others)
    # Other quantiles usually show in the first loss. If not, they must in the trained model.
    if outcome.trained and model.second_start in (None, model.log["first_loss"]):
        model.train(*others)
        if np.allclose(model.predict_alone(x[0]), before, atol=1e-5):
            fact = say("quantiles.same_forecast", other=str(OTHER_QUANTILES))
            raise Failed(fact, likely_cause("quantiles", no_band=no_band, pass_quantiles_on=True))
    return outcome


PINBALL = Limit("pinball", high=1.33, per="floor")
COVERAGE = Limit("coverage", low=0.69, high=0.86)
CROSSED = Limit("crossed", high=0.02, calibrated=False)


@Check("pinball-loss", 5, "pinball_loss")
def test_the_pinball_loss_and_its_gradient_are_right(
    learner: Learner, random: np.random.Generator
) -> None:
    require_pinball(learner, random, 16, DAY, QUANTILES)
    require_pinball(learner, random, 5, 7, (0.05, 0.3, 0.6))
    require_pinball(learner, random, 4, 6, (0.2, 0.4, 0.75, 0.95, 0.99))


@Check("coverage-function", 3, "coverage")
def test_coverage_is_the_share_inside_ends_included(
    learner: Learner, random: np.random.Generator
) -> None:
    # Whole numbers, so that many targets fall exactly on an end.
    low = random.integers(-2, 1, (20, DAY))
    high, target = low + random.integers(1, 4, low.shape), random.integers(-3, 4, low.shape)
    found = one_number(learner.name, learner.call(*map(tensor, (low, high, target)))["value"])
    above, below = target >= low, target <= high
    needed = float(np.mean(above & below))
    if not close(found, needed):
        open_ended = (
            (target > low) & below,
            above & (target < high),
            (target > low) & (target < high),
        )
        advice = likely_cause(
            "quantiles",
            ends_excluded=any(close(found, inside.mean()) for inside in open_ended),
            not_a_share=found > 1,
            both_ends=True,
        )
        raise Failed(say("quantiles.wrong_coverage", found=found, needed=needed), advice)


@Check("pinball", 7, "train_quantiles", ("pinball-loss",), day_ahead, PINBALL)
def test_the_quantiles_are_close_to_the_true_ones(training: Training) -> None:
    training.must_meet_limit()


# A band that is wide enough covers, and constants never cross: neither counts until it is sharp.
@Check("coverage", 4, "train_quantiles", ("pinball-loss", "pinball"), day_ahead, COVERAGE)
def test_the_band_holds_about_four_hours_in_five(training: Training) -> None:
    training.must_meet_limit()


@Check("crossing", 2, "train_quantiles", ("pinball-loss", "pinball"), day_ahead, CROSSED)
def test_the_quantiles_seldom_cross(training: Training) -> None:
    training.must_meet_limit()


@Check("conclusion", 4, "QUANTILES_CONCLUSION", after=("pinball",))
def test_the_conclusion_follows_from_the_experiment(conclusion: Conclusion) -> None:
    conclusion.must_be("a")
