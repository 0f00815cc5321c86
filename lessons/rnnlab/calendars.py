"""A country's public holidays, as one more known input."""

import numpy as np
import pandas as pd

from rnnlab.remarks import Refusal, Remark
from rnnlab.series import DAY


def holiday_table(country: str, dates: pd.DatetimeIndex, notes: list[Remark]) -> np.ndarray:
    """1 in each hour of a holiday, else 0: (dates, 24). `country` is a code, as ES or US-TX."""
    try:
        from holidays import country_holidays
    except ModuleNotFoundError:
        raise Refusal("needs_extra", package="holidays") from None

    code, _, region = country.upper().partition("-")
    try:
        calendar = country_holidays(code, subdiv=region or None)
    except NotImplementedError:
        raise Refusal("unknown_country", country=country) from None
    flags = np.array([date in calendar for date in dates.date])
    key = "holiday_tomorrow" if flags[-1] else "holidays"
    notes.append(Remark(key, country=country.upper(), date=dates[-1], count=flags[:-1].sum()))
    return np.repeat(flags[:, None], DAY, axis=1).astype(float)
