"""The Sphinx side of the workbook. It draws what the C++ side decided, and decides nothing."""

import logging
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata

from . import editions, incremental, sidebar, sources, symbols, warnings_file
from .assets import MATHJAX, copy_assets
from .chinese import align_sketches
from .markup import (
    LessonRole,
    PredictDirective,
    UntranslatedRole,
    ViewDirective,
    ViewRole,
    add_lesson_titles,
    report_unknown_lesson,
)
from .parser import CourseParser
from .references import link_code, link_prose, note_names
from .search import CourseSearch, KernelDomain
from .typesetting import keep_punctuation_with_maths, set_number_apart


def add_doxygen_projects(app: Sphinx, _env: BuildEnvironment, _names: list[str]) -> None:
    """Give Breathe its projects only while reading: a changed setting would re-read every page."""
    for folder in Path(app.config.workbook_api).iterdir():
        app.config.breathe_projects[folder.name] = str(folder / "xml")


def forget_doxygen_projects(app: Sphinx, env: BuildEnvironment) -> None:
    """Also drop Breathe's list of XML files, which crashes the next build if one is deleted."""
    app.config.breathe_projects.clear()
    vars(env).pop("breathe_file_state", None)


def is_not_about_a_signature(record: logging.LogRecord) -> bool:
    """Sphinx cannot parse a kernel that is spelt with macros, and then shows it as text."""
    return "C++ declaration" not in str(record.msg) and "Error when parsing" not in str(record.msg)


def name_the_author(
    app: Sphinx, _name: str, _template: str, context: dict[str, Any], _page: object
) -> None:
    """The title pages of the PDF and the slides take the author from here."""
    if app.config.author != app.config.values["author"].default and "metatags" in context:
        context["metatags"] += f'<meta name="author" content="{escape(app.config.author)}">'


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in (warnings_file, editions, incremental, sidebar, sources, symbols):
        part.setup(app)
    app.add_config_value("workbook_api", "", "")
    app.add_source_parser(CourseParser, override=True)
    app.add_directive("wb", ViewDirective)
    app.add_role("wb", ViewRole())
    app.add_directive("predict", PredictDirective)
    app.add_role("lesson", LessonRole())
    app.add_role("untranslated", UntranslatedRole())
    app.config.mathjax_path = MATHJAX
    app.connect("env-before-read-docs", add_doxygen_projects)
    app.connect("env-updated", forget_doxygen_projects)
    app.connect("doctree-resolved", add_lesson_titles)
    app.connect("missing-reference", report_unknown_lesson)
    for step in (set_number_apart, keep_punctuation_with_maths, note_names):
        app.connect("doctree-read", step, priority=400)  # Before the headings are collected.
    app.connect("doctree-resolved", link_prose)
    app.connect("html-page-context", link_code)
    app.connect("html-page-context", align_sketches)
    app.connect("html-page-context", name_the_author)
    app.connect("write-started", copy_assets)
    app.add_search_language(CourseSearch)
    app.add_domain(KernelDomain, override=True)
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # It reports on its font cache.
    for name in ("sphinx.sphinx.directives", "sphinx.sphinx.domains.cpp"):
        logging.getLogger(name).addFilter(is_not_about_a_signature)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
