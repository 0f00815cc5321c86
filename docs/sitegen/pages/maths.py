"""TeX becomes MathML in the build, so a page needs no script to show it."""

import html
import re

from math_core import LatexError, LatexToMathML

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.S)
VERBATIM = re.compile(r"<(code|pre|math)\b.*?</\1>", re.S)
UNREAD = re.compile(r"\$\$.{0,40}|\$[^$<\n]*\\[a-zA-Z]{2}.{0,30}")
# In a formula on its own line, Firefox would draw these as large as a sum sign.
CIRCLED = re.compile("<mo(?=[^<>]*>[⊕⊖⊗⊙])")
CONVERTER = LatexToMathML(fancy_error=False)


def set_apart(markdown: str) -> str:
    """Jupyter finds `$$` maths without blank lines around it. Python-Markdown needs them."""
    return re.sub(r"^\$\$.*?\$\$[ \t]*$", r"\n\g<0>\n", markdown, flags=re.S | re.M)


def typeset(page: str) -> str:
    """Raises ValueError for a bad formula, and for one that would show as raw TeX."""
    page = FORMULA.sub(_mathml, page)
    if unread := UNREAD.search(VERBATIM.sub("", page)):
        raise ValueError(f"{unread[0]!r} was not read as a formula. Check its dollar signs.")
    return page


def _mathml(formula: re.Match[str]) -> str:
    tex, is_block = html.unescape(formula[2]), formula[1] == "div"
    try:
        mathml = CONVERTER.convert_with_local_state(tex, displaystyle=is_block)
    except LatexError as error:
        raise ValueError(f"bad formula {tex.strip()!r}: {error}") from None
    mathml = CIRCLED.sub('<mo largeop="false"', mathml)
    return f'<div class="formula" tabindex="0">{mathml}</div>' if is_block else mathml
