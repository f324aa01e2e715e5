"""MyST, with the changes that a course's prose needs."""

from urllib.parse import unquote, urlsplit

from docutils import nodes
from markdown_it.rules_core import StateCore
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser

from .angle_brackets import keep_all_brackets
from .chinese import read_chinese
from .editions import EditionRenderer


def name_pictures_as_files(state: StateCore) -> None:
    """Markdown spells a picture's name as an address, but Sphinx looks for a file of that name."""
    for block in state.tokens:
        for token in block.children or []:
            if token.type == "image" and not urlsplit(source := str(token.attrs["src"])).scheme:
                token.attrs["src"] = unquote(source)


class CourseParser(MystParser):
    """A woven page has no front matter, so the settings are always the site's."""

    def parse(self, inputstring: str, document: nodes.document) -> None:
        parser = create_md_parser(document.settings.env.myst_config, EditionRenderer)
        parser.core.ruler.after("inline", "angle_brackets", keep_all_brackets)
        parser.core.ruler.after("inline", "pictures", name_pictures_as_files)
        parser.use(read_chinese)
        parser.options["document"] = document
        parser.render(inputstring)
