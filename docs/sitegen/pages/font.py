"""The maths font: the part of STIX Two Math that formulas use. MathML looks wrong without one."""

import base64
import io
from importlib.metadata import distribution
from pathlib import Path

from sitegen.cache import digest, remember

RANGES = [
    (0x20, 0xFF),  # Latin
    (0x2C6, 0x3F5),  # accents and Greek
    (0x2010, 0x22FF),  # punctuation, arrows and operators
    (0x2308, 0x230B),  # floor and ceiling
    (0x23DE, 0x23DF),  # braces above and below
    (0x27E8, 0x27FA),  # angle brackets and long arrows
    (0x1D400, 0x1D4CF),  # bold, italic and script letters
    (0x1D538, 0x1D550),  # blackboard capitals
    (0x1D6E2, 0x1D71B),  # italic Greek
    (0x1D7CE, 0x1D7E1),  # bold and blackboard digits
]


def maths_font(cache: Path) -> bytes:
    package = distribution("ziamath")
    whole = str(package.locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf"))
    path = cache / "fonts" / f"{digest(RANGES, package.version)}.gz"
    return base64.b64decode(remember(path, lambda: base64.b64encode(_subset(whole)).decode()))


def _subset(path: str) -> bytes:
    from fontTools import subset

    # Keeping every name keeps the copyright and the notice of the SIL Open Font License.
    options = subset.Options(flavor="woff", name_IDs=["*"], hinting=False)
    options.layout_features += ["ssty", "dtls", "flac"]
    font, subsetter, file = subset.load_font(path, options), subset.Subsetter(options), io.BytesIO()
    subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    subset.save_font(font, file, options)
    return file.getvalue()
