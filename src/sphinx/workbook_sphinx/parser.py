"""MyST, with the changes that a course's prose needs."""

from docutils import nodes
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser

from .angle_brackets import keep_all_brackets
from .chinese import read_chinese
from .editions import EditionRenderer


class CourseParser(MystParser):
    """A woven page has no front matter, so the settings are always the site's."""

    def parse(self, inputstring: str, document: nodes.document) -> None:
        parser = create_md_parser(document.settings.env.myst_config, EditionRenderer)
        parser.core.ruler.after("inline", "angle_brackets", keep_all_brackets)
        parser.use(read_chinese)
        parser.options["document"] = document
        parser.render(inputstring)
