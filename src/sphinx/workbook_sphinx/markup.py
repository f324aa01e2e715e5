"""The directives and roles of a woven page."""

import json
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import TypedDict

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole, SphinxDirective, SphinxRole

from .drawing_cache import cached_drawing
from .editions import words_of

Parsed = tuple[list[nodes.Node], list[nodes.system_message]]


class Part(TypedDict):
    """One of Html::Part, in src/weave/html.hpp."""

    kind: str
    text: str
    line: int


@lru_cache(maxsize=1)
def load_views(path: Path) -> list[list[Part]]:
    views: list[list[Part]] = json.loads(path.read_text(encoding="utf-8"))
    return views


def view(env: BuildEnvironment, number: str) -> list[Part]:
    return load_views(env.srcdir / f"{env.docname}.views")[int(number)]


def markup(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def drawing(env: BuildEnvironment, figure: str) -> str:
    """Return SVG with ids of its own."""
    pieces = []
    for svg in cached_drawing(figure, Path(env.doctreedir) / "drawings"):
        prefix = f"drawing{env.new_serialno('drawing')}-"
        for opening in (' id="', '="url(#', ' xlink:href="#'):
            svg = svg.replace(opening, opening + prefix)
        pieces.append(svg)
    return "".join(pieces)


def lesson_link(env: BuildEnvironment, lesson_id: str, text: str | None) -> addnodes.pending_xref:
    """Without a text, the link shows the lesson's title."""
    return addnodes.pending_xref(
        "",
        nodes.inline("", text or lesson_id),
        refdoc=env.docname,
        refdomain="std",
        reftype="ref",
        reftarget=f"lesson-{lesson_id}",
        refexplicit=text is not None,
        refwarn=True,
    )


class ViewDirective(SphinxDirective):
    """Stands for a result, a claim or a cell of code."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        return [node for part in view(self.env, self.arguments[0]) for node in self.expand(part)]

    def expand(self, part: Part) -> list[nodes.Node]:
        text = part["text"]
        if part["kind"] == "content":
            return self.parse_content_to_nodes()
        if part["kind"] == "lesson":
            return [nodes.inline("", "", lesson_link(self.env, text, None), classes=["wb-lesson"])]
        if part["kind"] == "code":
            numbering = {"linenostart": part["line"]}
            return [
                nodes.literal_block(
                    text, text, language="cuda", linenos=True, force=True, highlight_args=numbering
                )
            ]
        if part["kind"] != "drawing":
            return [markup(text)]
        try:
            return [markup(drawing(self.env, text))]
        except (ArithmeticError, ValueError) as error:  # One drawing must not cost the whole site.
            message = f"cannot draw the output '{json.loads(text)['name']}': {error}"
            logging.getLogger(__name__).warning("%s", message, location=self.get_location())
            return [nodes.paragraph("", message, classes=["wb-missing"])]


class ViewRole(SphinxRole):
    """Stands for a value in a sentence."""

    def run(self) -> Parsed:
        return [markup(part["text"]) for part in view(self.env, self.text)], []


class UntranslatedRole(SphinxRole):
    """Follows a passage that an edition shows in the original."""

    def run(self) -> Parsed:
        return [nodes.inline("", self.text, classes=["wb-untranslated"])], []


class PredictDirective(SphinxDirective):
    """Asks a question, and hides its content until the reader has answered."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        question, messages = self.parse_inline(self.arguments[0], lineno=self.lineno)
        words = words_of(self.config)
        title, answer = escape(words["predict_title"]), escape(words["predict_answer"])
        return [
            markup(f'<div class="wb-predict"><p class="wb-predict-title">{title}</p>'),
            nodes.paragraph("", "", *question),
            markup(f"<details><summary>{answer}</summary>"),
            *self.parse_content_to_nodes(),
            markup("</details></div>"),
            *messages,
        ]


class LessonRole(ReferenceRole):
    """Links to a lesson. The text is its id, unless one is given."""

    def run(self) -> Parsed:
        link = lesson_link(self.env, self.target, self.title)
        self.set_source_info(link)
        return [link], []


def report_unknown_lesson(
    _app: Sphinx, _env: BuildEnvironment, link: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Sphinx would speak of a label that the author never wrote."""
    if link["reftype"] != "ref" or not link["reftarget"].startswith("lesson-"):
        return None
    logging.getLogger(__name__).warning(
        "no lesson has the id '%s'. To take a chapter from another course, use `workbook borrow`",
        link["reftarget"].removeprefix("lesson-"),
        location=link,
    )
    return text


def add_lesson_titles(app: Sphinx, page: nodes.document, _name: str) -> None:
    """Show a lesson's title when the pointer rests on a link to it."""
    titles = {anchor: title for _, anchor, title in app.env.domains.standard_domain.labels.values()}
    for link in page.findall(nodes.reference):
        anchor = link.get("refuri", "").partition("#")[2]
        if anchor.startswith("lesson-") and anchor in titles:
            link["reftitle"] = titles[anchor]
