"""CPU time and peak memory of reading one-minute readings, beside pandas told the file's format."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

FORMS = {
    "ISO": ("%Y-%m-%d", " %H:%M", ",", "."),
    "day first": ("%d/%m/%Y", " %H:%M", ";", ","),
}
READERS = {
    "read_series": "from rnnlab.files import read_series; hours = read_series(path).series",
    "pandas": """
import pandas as pd
table = pd.read_csv(path, sep=separator, decimal=decimal)
hours = table["kWh"].set_axis(pd.to_datetime(table["time"], format=form)).resample("h").sum()
""",
}
# Linux's own peak, because ru_maxrss would start from that of this process.
REPORT = """
import json, re, time
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([time.process_time(), int(peak) / 1e6, len(hours), hours.sum()]))
"""


def write(path, years, date, clock, separator, decimal):
    minutes = pd.date_range("2000-01-01", periods=1440, freq="min").strftime(clock + separator)
    values = [f"{number / 10_000:.4f}".replace(".", decimal) + "\n" for number in range(1, 5000)]
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write(f"time{separator}kWh\n")
        for day in pd.date_range("2015-01-01", periods=365 * years).strftime(date):
            picks = zip(minutes.tolist(), rng.integers(len(values), size=1440), strict=True)
            file.writelines(day + minute + values[pick] for minute, pick in picks)


def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "readings.csv"
        for years in sizes:
            for name, (date, clock, *marks) in FORMS.items():
                write(path, years, date, clock, *marks)
                given = f"path, form, separator, decimal = {[str(path), date + clock, *marks]}\n"
                found = []
                for reader, code in READERS.items():
                    output = subprocess.check_output([sys.executable, "-c", given + code + REPORT])
                    seconds, gigabytes, *result = json.loads(output)
                    found.append(result)
                    size = f"{years} years, {path.stat().st_size / 1e6:.0f} MB, {name}"
                    print(f"{size}: {reader} {seconds:.1f} CPU s, {gigabytes:.2f} GB", flush=True)
                assert np.allclose(*found)


if __name__ == "__main__":
    main([int(years) for years in sys.argv[1:]] or [1, 10])
