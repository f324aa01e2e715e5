"""Markdown assumes spaces between words, and fonts of fixed width assume narrow characters.
Chinese and Japanese have neither."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from sphinx.application import Sphinx

# As is_wide in src/support/characters.cpp.
WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U0003ffff]")
PUNCTUATION = re.compile("[\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
SKETCH = re.compile('<div class="highlight-text.*?</pre>', re.DOTALL)


def emphasis_beside_wide_characters(state: StateInline, silent: bool) -> bool:
    """Stars with punctuation inside them count only with a space outside. A wide character on
    either side stands in for that space."""
    begin, first = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[begin - 1 : begin] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[begin] == "*" and WIDE.search(before + after):
        for delimiter in state.delimiters[first:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def nearest_text(tokens: list[Token]) -> str:
    """Look past the marks of emphasis and links."""
    token = next((t for t in tokens if not t.nesting and (t.content or t.type != "text")), None)
    return token.content if token is not None and token.type == "text" else " "


def stands_for_a_space(tokens: list[Token], index: int) -> bool:
    pair = nearest_text(tokens[:index][::-1])[-1] + nearest_text(tokens[index + 1 :])[0]
    return not PUNCTUATION.search(pair) and not all(map(WIDE.match, pair))


def join_wrapped_lines(state: StateCore) -> None:
    for block in state.tokens:
        if (tokens := block.children) and WIDE.search(block.content):
            block.children = [
                token
                for index, token in enumerate(tokens)
                if token.type != "softbreak" or stands_for_a_space(tokens, index)
            ]


def read_chinese(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("emphasis", emphasis_beside_wide_characters)
    parser.core.ruler.after("inline", "wrapped_lines", join_wrapped_lines)


def align_sketches(
    _app: Sphinx, _name: str, _template: str, context: dict[str, Any], _page: object
) -> None:
    """In a block of plain text, give each wide character the two columns that an editor does."""

    def align(sketch: re.Match[str]) -> str:
        return re.sub(f"{WIDE.pattern}+", r'<span class="wb-two-columns">\g<0></span>', sketch[0])

    if "body" in context:
        context["body"] = SKETCH.sub(align, context["body"])
