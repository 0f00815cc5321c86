"""The report as HTML, with no script and nothing fetched: a page, or a notebook's output."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.messages import Message, printable, say
from grader.report.chart import loss_chart, prediction_chart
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
templates.globals.update(
    say=say,
    loss_chart=loss_chart,
    prediction_chart=prediction_chart,
    next_step=next_step,
    score_line=score_line,
)
templates.filters.update(printable=printable)


def page(report: Report | Message, language: str, title: str | None = None) -> str:
    """A message in place of the report says why there is none."""
    heading = title or say("report.title").text(language)
    template = templates.get_template("report_page.html")
    return template.render(
        report=report, refused=isinstance(report, Message), language=language, heading=heading
    )


def fragment(report: Report, language: str) -> str:
    template = templates.get_template("fragment.html")
    return template.render(report=report, language=language, in_notebook=True)
