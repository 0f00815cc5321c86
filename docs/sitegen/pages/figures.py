"""A figure on the page: a light and a dark picture, and the data behind its controls."""

import colorsys
import json
import re
from functools import cache
from html import escape

from nbformat import NotebookNode

from sitegen.execution.kernel import EXPLORER, FIGURE

COLOUR = re.compile(r"(?<=[:\"] |=\")#[0-9a-f]{6}\b")
DARK_PAGE, DARK_INK = "#1e2129", "#e4e6eb"


def figure(cell: NotebookNode, name: str) -> tuple[str, dict[str, str]]:
    """The HTML of a cell's figure, and the files that go beside the page. Empty if it has none."""
    data = [output.data for output in cell.outputs if "data" in output]
    picture = next((item for item in data if FIGURE in item), None)
    if picture is None:
        return "", {}
    svg = picture[FIGURE]
    files = {f"{name}.svg": svg, f"{name}-dark.svg": darken(svg)}
    width, height = (round(float(size) * 4 / 3) for size in re.findall(r'"([\d.]+)pt"', svg)[:2])
    # The page's script turns the dark source on and off with the theme.
    html = (
        f'<picture><source srcset="{name}-dark.svg" media="not all">'
        f'<img src="{name}.svg" alt="{escape(picture["text/plain"])}" '
        f'width="{width}" height="{height}" loading="lazy"></picture>'
    )
    explorer = next((item for item in data if EXPLORER in item), None)
    if explorer is None:
        return f"<figure>{html}</figure>", files
    frames = explorer[EXPLORER]["frames"]
    colours = {line["colour"] for frame in frames for line in frame["lines"]}
    colours |= {frame["band_colour"] for frame in frames}
    dark = {
        colour: dark_colour(colour) for colour in sorted(colours) if COLOUR.search(f": {colour}")
    }
    files[f"{name}.json"] = json.dumps(explorer[EXPLORER] | {"dark": dark}, separators=(",", ":"))
    caption = f"<figcaption>{escape(explorer['text/plain'])}</figcaption>"
    return f'<figure class="explorer" data-frames="{name}.json">{html}{caption}</figure>', files


def darken(svg: str) -> str:
    recoloured = COLOUR.sub(lambda colour: dark_colour(colour[0]), svg)
    # Matplotlib leaves black unsaid, because it is SVG's default fill.
    return recoloured.replace("<svg ", f'<svg fill="{DARK_INK}" ', 1)


@cache
def dark_colour(colour: str) -> str:
    """Ink, paper and pale tints trade places. A model's colour keeps its hue, and stays visible."""
    if colour in ("#ffffff", "#000000"):
        return DARK_PAGE if colour == "#ffffff" else DARK_INK
    rgb = [channel / 255 for channel in bytes.fromhex(colour[1:])]
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    is_muted = max(rgb) - min(rgb) < 0.25
    lightness = 0.97 - 0.8 * lightness if is_muted else max(lightness, 0.42)
    channels = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
