"""Keeps drawings, which take most of the time of a site's first build.

A drawing is named after its figure and the code that draws it. So one folder, which
WORKBOOK_DRAWINGS may name, can serve many sites and versions of the workbook at once.
"""

import json
import os
from functools import cache
from hashlib import sha256
from pathlib import Path


@cache
def drawing_code() -> bytes:
    """A hash of the extension, and of the pinned versions of matplotlib and the fonts."""
    package = Path(__file__).parent
    files = [*sorted(package.rglob("*.py")), package.parent / "requirements.txt"]
    return sha256(b"\0".join(file.read_bytes() for file in files)).digest()


def cached_drawing(figure: str, own_folder: Path) -> list[str]:
    folder = Path(os.environ.get("WORKBOOK_DRAWINGS") or own_folder)
    cached = folder / sha256(drawing_code() + figure.encode()).hexdigest()
    if not cached.exists():
        from .drawings import draw  # Even loading matplotlib is slow.

        folder.mkdir(parents=True, exist_ok=True)
        draft = cached.with_suffix(f".draft-{os.getpid()}")
        draft.write_text(json.dumps(draw(json.loads(figure))), encoding="utf-8")
        draft.replace(cached)
    pieces: list[str] = json.loads(cached.read_text(encoding="utf-8"))
    return pieces
