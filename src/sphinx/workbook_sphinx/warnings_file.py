"""Hands Sphinx's warnings to src/driver/sphinx.cpp as data, one JSON object on each line."""

import json
import logging
import os
import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.logging import NAMESPACE, WarningStreamHandler


class AsData(logging.Formatter):
    def __init__(self, source_folder: Path) -> None:
        super().__init__()
        # MyST's own warnings name the file with its ending twice.
        self.page = re.compile(re.escape(f"{source_folder}/") + r"(.*?)(?:\.md){1,2}")

    def format(self, record: logging.LogRecord) -> str:
        # By now Sphinx has made every location, even a node, into FILE[:[LINE]].
        location = getattr(record, "location", None) or "workbook"
        file, line = re.findall(r"^(.*?)(?::(\d*))?$", location, re.DOTALL)[0]
        page = self.page.fullmatch(file)
        text = logging.LogRecord.getMessage(record)  # Sphinx's own puts the location in front.
        return json.dumps(
            {
                "page": page[1] if page else "",
                "file": file,
                "line": int(line or 0),
                "text": text.strip(),
                # Most of these warnings have no type, so their wording is all that there is.
                "defined_twice": "duplicate" in text.lower(),
            }
        )


def setup(app: Sphinx) -> None:
    """Sphinx's handler stays, since it also suppresses warnings, counts them and drops repeats."""
    for handler in logging.getLogger(NAMESPACE).handlers:
        if isinstance(handler, WarningStreamHandler):
            handler.setFormatter(AsData(app.srcdir))
            file = Path(os.environ["WORKBOOK_WARNINGS"])
            handler.setStream(file.open("a", encoding="utf-8"))  # type: ignore[arg-type]
