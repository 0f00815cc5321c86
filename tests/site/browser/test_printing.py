"""On paper. Emulating the print medium is not enough: a real printing waits for nothing."""

import numpy as np
from pypdfium2 import PdfDocument


def test_only_the_hints_that_the_reader_opened_are_printed(visit):
    page = visit("exercises/memory/")
    hints = page.locator("details.hint")
    for index in (0, 1, 1):
        hints.nth(index).locator("summary").click()
    sheets = [sheet.get_textpage().get_text_range() for sheet in PdfDocument(page.pdf())]
    printed = "".join("".join(sheets).split())
    starts = ["".join(hint.locator("p").first.text_content().split())[:25] for hint in hints.all()]
    assert len(starts) > 2 and [start for start in starts if start in printed] == starts[:1]


def test_dark_mode_prints_as_light_mode_does(visit):
    light, dark = (
        [np.asarray(sheet.render(scale=0.5).to_pil().convert("L"), float) for sheet in document]
        for scheme in ("light", "dark")
        for document in [PdfDocument(visit("lessons/04-tomorrow/", color_scheme=scheme).pdf())]
    )
    assert np.abs(np.array(light) - np.array(dark)).mean(axis=(1, 2)).max() < 0.2
