"""Keeps C++'s angle brackets, which Markdown takes for HTML and a browser then hides.

`std::vector<float>` needs no backticks: a tag counts as HTML only if its paragraph also closes it,
or if it is one that needs no closing. A heading is repeated in sidebars, links and the search
index, so there only the few tags count for which Markdown has no spelling.
"""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

UNCLOSED = {"br", "wbr", "hr", "img", "input", "source", "track", "embed", "area", "col", "li", "p"}
IN_HEADINGS = {"sub", "sup", "kbd"}
TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")


def tag_of(token: Token) -> tuple[bool, str] | None:
    """Return whether the tag closes, and its name. A comment is no tag."""
    match = TAG.match(token.content) if token.type == "html_inline" else None
    return (bool(match[1]), match[2].lower()) if match else None


def is_qualified_name(link: Token, text: Token) -> bool:
    """To Markdown, <std::string> is a link with the scheme std."""
    return link.markup == "autolink" and re.match(r"\w+::", text.content) is not None


def make_text(token: Token, text: str) -> None:
    token.type, token.tag, token.nesting, token.content = "text", "", 0, text


def keep_brackets(tokens: list[Token], in_heading: bool) -> None:
    closed = {name for closes, name in filter(None, map(tag_of, tokens)) if closes}
    markup = closed & IN_HEADINGS if in_heading else closed | UNCLOSED
    for index, token in enumerate(tokens):
        if tag := tag_of(token):
            # No type has an attribute, so such a tag is HTML that a later paragraph closes.
            has_attribute = "=" in token.content and not in_heading
            if tag[1] not in markup and not has_attribute:
                make_text(token, token.content)
        elif token.type == "link_open" and is_qualified_name(token, tokens[index + 1]):
            make_text(token, "<")
            make_text(tokens[index + 2], ">")


def keep_all_brackets(state: StateCore) -> None:
    in_heading = False
    for token in state.tokens:
        if token.type == "inline":
            keep_brackets(token.children or [], in_heading)
        in_heading = token.type == "heading_open"
