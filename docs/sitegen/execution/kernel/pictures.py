"""A Matplotlib figure as a cell's output."""

import base64
import io
import zlib
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D

from sitegen.execution.kernel import BITMAP, FIGURE, PLOTTED


def bundle(figure: Figure) -> dict[str, Any]:
    """SVG for the page, PNG for the download, and the numbers that the figure shows."""
    svg, png = io.StringIO(), io.BytesIO()
    figure.savefig(svg, format="svg", dpi=200, bbox_inches="tight", metadata={"Date": None})
    # Laying out is most of the work, and has just been done.
    with mpl.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
    edges = figure.get_tightbbox().padded(0.1)
    figure.savefig(png, format="png", bbox_inches=edges, metadata={"Software": None})
    bitmap = base64.b64encode(png.getvalue()).decode()
    return {FIGURE: svg.getvalue(), BITMAP: bitmap, PLOTTED: _plotted(figure)}


def _plotted(figure: Figure) -> dict[str, Any]:
    """A checksum for each thing drawn, in units that a longer label does not move, and the text."""
    drawn: list[Any] = []
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
    for axes in figure.axes:
        for artist in (*axes.lines, *axes.collections, *axes.images, *axes.patches):
            drawn += _coordinates(artist)
        texts += [axes.xaxis.label, axes.yaxis.label, *axes.texts]
        texts += legend.texts if (legend := axes.get_legend()) else []
    titles = [axes.get_title(side) for axes in figure.axes for side in ("left", "center", "right")]
    return {
        "drawn": sorted(zlib.crc32(np.asarray(numbers, float).tobytes()) for numbers in drawn),
        "text": "\n".join([*titles, *(text.get_text() for text in texts)]),
    }


def _coordinates(artist: Any) -> list[Any]:
    if isinstance(artist, Line2D):
        return [artist.get_xydata()]
    if isinstance(artist, AxesImage):
        return [artist.get_array()]
    if isinstance(artist, Collection):
        outlines = [path.vertices for path in artist.get_paths()]
        return [artist.get_offsets(), artist.get_array(), *outlines]
    # Of the patches, only a bar stands for a number.
    return [artist.get_bbox().get_points()] if isinstance(artist, mpl.patches.Rectangle) else []
