"""Small changes to a page that the style sheet needs."""

import re

from docutils import nodes
from sphinx.application import Sphinx


def set_number_apart(_app: Sphinx, page: nodes.document) -> None:
    """Mark the number that begins a page's title, for the heading and the tables of contents."""
    title = page.next_node(nodes.title)
    if title is None or not title.children or not isinstance(title[0], nodes.Text):
        return
    if match := re.fullmatch(r"(\d+(?:\.\d+)*[a-z]?)( .*)", title[0]):
        title[0:1] = [nodes.inline("", match[1], classes=["wb-id"]), nodes.Text(match[2])]


def keep_punctuation_with_maths(_app: Sphinx, page: nodes.document) -> None:
    """A formula is a picture to the browser, which would break the line before a comma."""
    for formula in list(page.findall(nodes.math)):
        parent, at = formula.parent, formula.parent.index(formula)
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (
            match := re.match(r"[.,;:?!)。，、；：？！）]+", after)
        ):
            pair = nodes.inline("", "", formula, nodes.Text(match[0]), classes=["wb-unbroken"])
            parent[at : at + 2] = [pair, nodes.Text(after[match.end() :])]
