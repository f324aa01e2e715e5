"""What a translated page needs: the anchors of the original, and the workbook's own words."""

import re
from html import escape
from typing import Any

from docutils import nodes
from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import get_translator

ORIGINAL = re.compile(r"<!-- (.*) -->")  # See anchored_heading in src/translation/translator.hpp.

# Furo brings no translations of its own.
THEME_PHRASES = {
    "On this page": "theme_on_this_page",
    "Back to top": "theme_back_to_top",
    "Edit this page": "theme_edit_this_page",
    "Skip to content": "theme_skip_to_content",
    "Previous": "theme_previous",
    "Next": "theme_next",
    "Home": "theme_home",
}


def words_of(config: Config) -> dict[str, str]:
    """The phrases of src/messages/english/script.def."""
    words: dict[str, str] = config.html_context["words"]
    return words


class EditionRenderer(SphinxRenderer):
    def generate_heading_target(
        self, token: SyntaxTreeNode, level: int, node: nodes.Element, title_node: nodes.Element
    ) -> None:
        last = title_node.children[-1] if title_node.children else None
        if isinstance(last, nodes.raw) and (original := ORIGINAL.fullmatch(last.astext())):
            title_node.remove(last)
            shown = title_node.astext()
            token = SyntaxTreeNode(self.md.parse(f"# {original[1]}")).children[0]
            super().generate_heading_target(token, level, node, nodes.title("", original[1]))
            if slug := node.get("slug"):  # A link with no text of its own shows this.
                self._heading_slugs[slug] = (*self._heading_slugs[slug][:2], shown)
        else:
            super().generate_heading_target(token, level, node, title_node)


def translate_theme(
    app: Sphinx, _name: str, _template: str, context: dict[str, Any], _page: object
) -> None:
    def gettext(text: str) -> str:
        if text in THEME_PHRASES:
            return escape(words_of(app.config)[THEME_PHRASES[text]])
        return get_translator("sphinx").gettext(text)

    context["gettext"] = gettext


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", translate_theme)
