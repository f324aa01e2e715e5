"""Breaks labels into lines. A Chinese character is a word, as wide as two letters."""

import re

from ..chinese import PUNCTUATION, WIDE
from .axis import LETTER

# With the blanks before it. Punctuation stays with the word that it opens or closes.
WORD = re.compile(
    rf"\s*[（“]*(?:{WIDE.pattern}|(?:(?!{WIDE.pattern})[^\s-])+-*|-+)(?:(?!（){PUNCTUATION.pattern}|”)*"
)


def columns_of(text: str) -> int:
    return len(text) + len(WIDE.findall(text))


def wrap(text: str, inches: float) -> str:
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in WORD.findall(paragraph):
            if lines[-1] and columns_of(lines[-1] + word) > int(inches / LETTER):
                lines.append(word.lstrip())
            else:
                lines[-1] += word
    return "\n".join(lines)
