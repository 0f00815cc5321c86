"""The report as HTML, with no script and nothing fetched: a page, or a notebook's output."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.messages import printable, say
from grader.report.chart import chart
from grader.report.text import next_step, score_line
from grader.results import Report

templates = Environment(
    loader=PackageLoader("grader.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(say=say, chart=chart, next_step=next_step, score_line=score_line)
templates.filters.update(printable=printable)


def page(report: Report, language: str, title: str | None = None) -> str:
    heading = title or say("report.title").text(language)
    template = templates.get_template("report_page.html")
    return template.render(report=report, language=language, heading=heading)


def fragment(report: Report, language: str) -> str:
    return templates.get_template("fragment.html").render(report=report, language=language)
