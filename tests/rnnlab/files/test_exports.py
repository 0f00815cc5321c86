"""Each form of one series must be read as that series, or refused with its cause and remedy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rnnlab.files import cells, read_series

HOUR = pd.Timedelta(hours=1)
MADRID = "Europe/Madrid"


def demand(start="2023-06-01", days=16, zone=None, seed=0):
    end = pd.Timestamp(start) + pd.Timedelta(days=days)
    times = pd.date_range(start, end, freq="h", tz=zone, inclusive="left")
    noise = np.random.default_rng(seed).normal(0, 30, len(times))
    return pd.Series(1000 + 300 * np.sin(times.hour / 4) + noise, times).round(1)


def lines(header, row, series=None):
    series = demand() if series is None else series
    return "\n".join([header, *(row(time, value) for time, value in series.items())]) + "\n"


def comma(value, spec=""):
    return format(value, spec).translate(str.maketrans(",.", ".,"))


def plain(time, value):
    return f"{time},{value}"


def quarters(time, value):
    return "\n".join(f"{time + n * HOUR / 4},{value * (n + 1) / 10:.2f}" for n in range(4))


def by_day(label, series=None, **settings):
    series = demand() if series is None else series
    table = series.groupby([series.index.date, series.index.hour]).mean().unstack()
    return table.rename(columns=label).assign(Total=table.sum(axis=1)).to_csv(**settings)


def register(series):
    return 8350 + pd.concat([0 * series[:1], series.cumsum().shift(freq="h")]).round(1)


def newest_first(text):
    header, *rows = text.splitlines()
    return "\n".join([header, *rows[::-1]])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "readings.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_series(path, **options)

    return read


def assert_same(found, expected):
    assert list(found.index) == list(expected.index)
    assert np.allclose(found, expected)


CLEAN = lines("time,demand", plain)
FORMS = {
    "clean": CLEAN,
    "no header": CLEAN.partition("\n")[2],
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units row": CLEAN.replace("\n", "\n,MW\n", 1),
    "newest first": newest_first(CLEAN),
    "header again": CLEAN + CLEAN,
    "wide footer": CLEAN + "\nMade on 2023-07-01 10:00, by us, for you, as is\n",
    "row numbers": demand().rename("kW").reset_index().to_csv(),
    "title": "\ufeffMeter,0001,,\nFrom,06/01/2023,,\nTo,06/16/2023,,\n,,,\n"
    + lines("Meter,Start,Usage,Unit", lambda t, v: f"1,{t:%m/%d/%Y %H:%M},{v},kWh"),
    "total row": lines("When,Used", lambda t, v: f'{t.month}/{t.day}/{t:%Y %I:%M %p},"{v:,}"')
    + 'Total,"2,349,859.1"',
    "hours 1 to 24": lines(
        "Fecha;Hora;Consumo;Método", lambda t, v: f"{t:%d/%m/%Y};{t.hour + 1};{comma(v, ',')};Real"
    ).encode("cp1252"),
    "hours 0 to 23": lines("day,hour,kW", lambda t, v: f"{t:%Y%m%d},{t.hour},{v}"),
    "half hours by number": lines(
        "day,period,kWh",
        lambda t, v: "\n".join(f"{t:%d-%b-%y},{2 * t.hour + n},{v / 2:.2f}" for n in (1, 2)),
    ),
    "short years": lines("t;v", lambda t, v: f"{t:%d.%m.%y %H:%M};{comma(v)}"),
    "spanish months": lines(
        "t;v", lambda t, v: f"{t.day} de junio de {t:%Y %I:%M} {'ap'[t.hour > 11]}. m.;{v}"
    ),
    "24:00": lines("t,v", lambda t, v: f"{t:%Y-%m-%d} {t.hour + 1:02}:00,{v}"),
    "00:00 for 24:00": lines("d,t,v", lambda t, v: f"{t:%Y-%m-%d},{t + HOUR:%H:%M},{v}"),
    "01:00 to 00:00": lines("t,v", lambda t, v: plain(t + HOUR, v)),
    "midnight as a date": CLEAN.replace(" 00:00:00", ""),
    "end and start": lines("End,Start,v", lambda t, v: f"{t + HOUR},{t},{v}"),
    "range": lines("d,t,v", lambda t, v: f"{t:%Y-%m-%d,%H:%M}-{t + HOUR:%H:%M},{v}"),
    "long range": lines("t,v", lambda t, v: f"{t:%d.%m.%Y %H:%M} - {t + HOUR:%d.%m.%Y %H:%M},{v}"),
    "serials": lines("t,v", lambda t, v: f"{(t - pd.Timestamp('1899-12-30')) / HOUR / 24:.6f},{v}"),
    "serials and hours": lines(
        "d,h,v", lambda t, v: f"{(t - pd.Timestamp('1899-12-30')).days},{t.hour + 1}.0,{v}"
    ),
    "no colon": lines("t,v", lambda t, v: f"{t:%Y-%m-%dT%H},{v}"),
    "register": lines("t,Import", plain, register(demand())),
    "padded": CLEAN + lines("", plain, 0 * demand("2023-06-17", 20)),
    "quarters in kWh": lines("t,Demand (kWh)", quarters),
    "unit in a column": lines("t,v", quarters).replace("\n", ",kWh\n"),
    "day a row": by_day(lambda hour: hour + 1),
    "day a row, by name": by_day(lambda hour: f"H{hour + 1:02}", sep=";", decimal=","),
    "day a row, by clock": newest_first(by_day(lambda hour: f"{hour}:00")),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_export_is_read_with_no_options(read, form):
    assert_same(read(FORMS[form]).series, demand())


FIRST_DAYS = demand(days=12)
SETTLED = [
    (lines("t,a,b", lambda t, v: f"{t},{v / 7},{v}"), "'a', 'b'.*value=", {"value": " B"}),
    (
        lines("t,Flow,v", lambda t, v: f"{t},Export,{v / 7}\n{t},Import,{v}"),
        "'Flow': 'Export', 'Import'.*where=",
        {"where": "flow=import"},
    ),
    (lines("t,id,v", lambda t, v: f"{t},7,{v}\n{t},8,0"), "'id'.*where=", {"where": "id=7"}),
    (lines("t,v", quarters), '15 minutes.*readings="amount"', {"readings": "amount"}),
]


@pytest.mark.parametrize(("content", "cause", "options"), SETTLED, ids=[s[1] for s in SETTLED])
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, cause, options):
    with pytest.raises(ValueError, match=cause):
        read(content)
    assert_same(read(content, **options).series, demand())


def test_day_or_month_is_asked_only_when_no_date_settles_it(read):
    content = lines("t,v", lambda t, v: f"{t:%d/%m/%Y %H:%M},{v}", FIRST_DAYS)
    with pytest.raises(ValueError, match="'01/06/2023'.*day-first"):
        read(content)
    assert_same(read(content, dates="day-first").series, FIRST_DAYS)
    with pytest.raises(ValueError, match="month first, but '13/06/2023'"):
        read(FORMS["hours 1 to 24"], dates="month-first")


def test_a_whole_year_sorted_as_text_keeps_its_days_and_months(read):
    year = demand("2023-01-01", 365)
    header, *rows = lines("t,v", lambda t, v: f"{t:%m/%d/%Y %H:%M},{v}", year).splitlines()
    assert_same(read("\n".join([header, *sorted(rows, key=lambda row: row[3:])])).series, year)


@pytest.mark.parametrize(
    ("row", "decimal"),
    [
        (lambda t, v: f"{t};{comma(v, ',.0f')}", "comma"),
        (lambda t, v: f"{t},{comma(v, ',.0f')}", "comma"),
        (lambda t, v: f'{t},"{v:,.0f}"', "point"),
    ],
)
def test_a_mark_before_three_digits_is_asked_about(read, row, decimal):
    with pytest.raises(ValueError, match=r"'1[.,]\d\d\d'.*decimal="):
        read(lines("", row))
    assert_same(read(lines("", row), decimal=decimal).series, demand().round())


def test_three_decimals_between_commas_are_decimals(read):
    found = read(lines("t,v", lambda t, v: f"{t},{v / 100:.3f}"))
    assert_same(found.series, demand() / 100)
    assert "taken as decimal" in str(found.notes)


def test_a_last_reading_at_midnight_is_asked_about_unless_the_header_tells(read):
    series = demand()[:-23]
    with pytest.raises(ValueError, match="midnight.*stamps="):
        read(lines("t,v", plain, series))
    assert_same(read(lines("t,v", plain, series), stamps="start").series, series)
    assert_same(read(lines("IntervalStart,v", plain, series)).series, series)
    assert_same(read(lines("hour_ending,v", plain, series)).series, series.shift(freq=-HOUR))


def test_an_unfinished_day_of_hour_ends_is_asked_about(read):
    content = lines("t,v", plain, demand()[:-10].shift(freq="h"))
    with pytest.raises(ValueError, match="01:00 to .* 14:00.*stamps="):
        read(content)
    assert_same(read(content, stamps="end").series, demand()[:-10])


def numbered(series):
    table = series.groupby(series.index.date).cumcount().add(1).to_frame("hour").assign(v=series)
    return table.set_axis(series.index.date).to_csv()


def quarter_ends(time, value):
    ends = (time + n * HOUR / 4 for n in range(1, 5))
    return "\n".join(f"{end:%Y-%m-%d %H:%M},{value / 4:.4f}" for end in ends)


CLOCK_CHANGES = {
    "local": lambda s: lines("t,v", plain, s.tz_localize(None)),
    "newest first": lambda s: newest_first(lines("t,v", plain, s.tz_localize(None))),
    "offsets": lambda s: lines("t,v", lambda t, v: f"{t.isoformat()},{v}", s),
    "Z": lambda s: lines(
        "t,v", lambda t, v: f"{t:%Y-%m-%dT%H:%M:%S}.000Z,{v}", s.tz_convert("UTC")
    ),
    "UTC in the header": lambda s: lines("time_utc,v", plain, s.tz_convert(None)),
    "unix": lambda s: lines("t,v", lambda t, v: f"{t.timestamp():.0f},{v}", s),
    "ends by the clock": lambda s: lines("t,v", plain, s.shift(freq="h").tz_localize(None)),
    "ends by the label": lambda s: lines("t,v", plain, s.tz_localize(None).shift(freq="h")),
    "quarter ends": lambda s: lines("t,kWh", quarter_ends, s),
    "numbered": numbered,
    "register": lambda s: lines("t,v", plain, register(s).tz_localize(None)),
}


@pytest.mark.parametrize("start", ["2023-03-20", "2023-10-20"])
@pytest.mark.parametrize("form", CLOCK_CHANGES)
def test_every_hour_of_a_clock_change_lands_in_its_place(read, form, start):
    series = demand(start, zone=MADRID)
    assert_same(read(CLOCK_CHANGES[form](series), zone=MADRID).series, series)


@pytest.mark.parametrize("form", ["local", "offsets", "ends by the label"])
def test_with_no_zone_the_repeated_hour_is_averaged(read, form):
    series = demand("2023-10-20", zone=MADRID)
    expected = series.groupby(series.index.tz_localize(None)).mean()
    assert_same(read(CLOCK_CHANGES[form](series)).series, expected)


def test_utc_times_that_do_not_say_so_are_caught_at_the_skipped_hour(read):
    series = demand("2023-03-20", zone=MADRID)
    content = lines("t,v", plain, series.tz_convert(None))
    with pytest.raises(ValueError, match="2023-03-26 02:00.*utc=True"):
        read(content, zone=MADRID)
    assert_same(read(content, zone=MADRID, utc=True).series, series)


def test_known_inputs_reach_into_tomorrow_and_move_with_the_hours(read):
    table = pd.DataFrame({"Load": demand()[:-24], "Heat °C": demand(seed=1) / 50, "open": True})
    found = read(table.shift(freq="h").to_csv(), known=["heat", "open"])
    assert_same(found.series, demand()[:-24])
    assert_same(found.known["Heat °C"], demand(seed=1) / 50)
    assert (found.known["open"] == 1).all()


def test_a_workbook_is_read_from_the_sheet_that_has_readings(tmp_path):
    series, path = demand(), tmp_path / "readings.XLSX"
    table = pd.DataFrame({"Day": series.index.date, "At": series.index.time, "kWh": series / 100})
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"Customer": ["Example"]}).to_excel(book, sheet_name="About")
        pd.DataFrame().to_excel(book, sheet_name="Empty")
        table.to_excel(book, sheet_name="Use", index=False, startrow=3, startcol=1)
    assert_same(read_series(path).series, series / 100)
    with pd.ExcelWriter(path, engine="openpyxl", mode="a") as book:
        series.to_excel(book, sheet_name="Solar")
    with pytest.raises(ValueError, match="sheet=.*'Use', 'Solar'"):
        read_series(path)
    assert_same(read_series(path, sheet="Solar").series, series)


def spoilt(line, text):
    rows = CLEAN.splitlines()
    rows[line - 1] = text
    return "\n".join(rows)


REFUSED = [
    ("", {}, "no table"),
    ("time,demand\n", {}, "no table"),
    ("a,b\n" + "1,2\n" * 50, {}, "no table"),
    (bytes(range(256)) * 9, {}, "neither text"),
    (lines("t,v", lambda t, v: f"{t},"), {}, "no column of numbers"),
    (spoilt(30, "2023-06-02 04:00,about 5"), {}, "Line 30: 'about 5'"),
    (spoilt(30, '2023-06-02 04:00,"1,5"'), {}, "Line 30: '1,5'"),
    (spoilt(30, "2023-06-31 04:00,5"), {}, "Line 30: '2023-06-31 04:00'"),
    (spoilt(30, "9999-12-31 23:00,5"), {}, "Line 30: '9999"),
    (spoilt(3, "2023-06-31 04:00,5"), {}, "Line 3: '2023-06-31 04:00'"),
    (spoilt(30, "2023-06-02 04:00,1,099.5"), {}, "Line 30 has more numbers"),
    (lines("t,v", plain, demand(days=40)) + "2023-07-11,1,099.5\n", {}, "Line 962 has more"),
    (spoilt(30, '2023-06-02 04:00,"5'), {}, "could not be read"),
    (lines("t,v", lambda t, v: f"{t},{v} kWh"), {}, "Line 2: .* kWh'"),
    (lines("t,v", plain, demand()[::24]), {}, "no time of day"),
    (numbered(demand("2023-10-20", zone=MADRID)), {}, "2023-10-29.*zone="),
    (CLEAN, {"value": "load"}, "'load'.*'demand'"),
    (CLEAN, {"value": "demand", "known": "demand"}, "cannot also"),
    (CLEAN, {"time": "demand"}, "'demand' holds no time"),
    (CLEAN, {"where": "demand=high"}, "No row has 'high'"),
    (CLEAN, {"zone": "Madrid"}, "not a time zone"),
    (CLEAN, {"stamps": "middle"}, "start, end"),
]


@pytest.mark.parametrize(("content", "options", "cause"), REFUSED, ids=[r[2] for r in REFUSED])
def test_an_unusable_file_is_refused_with_its_cause(read, content, options, cause):
    with pytest.raises(ValueError, match=cause) as english:
        read(content, **options)
    assert english.value.text("es") != str(english.value)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(cells.MAX_TEXT_MEGABYTES * 1_000_000 + 1)
    with pytest.raises(ValueError, match="límite de 200 MB"):
        read_series(path, language="es")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    start=st.dates(pd.Timestamp("2001-01-01").date(), pd.Timestamp("2040-01-01").date()),
    date=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d %Y", "%m/%d/%y"]),
    clock=st.sampled_from(["%H:%M", "%H:%M:%S", "%I:%M %p"]),
    separator=st.sampled_from(",;\t|"),
    number=st.sampled_from(["{}".format, "{:,}".format, comma, lambda v: comma(v, ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    shift=st.sampled_from([0, 1]),
    choices=st.tuples(*[st.booleans()] * 4),
    seed=st.integers(0, 99),
)
def test_any_mix_of_habits_gives_the_same_series(
    tmp_path_factory, start, date, clock, separator, number, encoding, shift, choices, seed
):
    two_columns, titled, backwards, shuffled_columns = choices
    series = demand(start, seed=seed)
    times = series.index + shift * HOUR
    columns = {"Día": times.strftime(date), "Hora": times.strftime(clock)}
    if not two_columns:
        columns = {"Día": times.strftime(f"{date} {clock}")}
    table = pd.DataFrame(columns | {"Energía": series.map(number).array, "Estado": "válido"})
    table = table.iloc[:: -1 if backwards else 1]
    if shuffled_columns:
        table = table.sample(frac=1, axis=1, random_state=seed)
    text = titled * "Informe de consumo, año actual\n\n" + table.to_csv(sep=separator, index=False)
    path = tmp_path_factory.mktemp("habits") / "export.txt"
    path.write_bytes(text.encode(encoding))
    found = read_series(path).series
    assert_same(found, series)
    assert found.name == "Energía"
