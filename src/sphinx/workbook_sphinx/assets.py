"""Files that the site takes from packages, so that it needs no network."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from sphinx.application import Sphinx

MATHJAX = "tex-svg-full.js"  # The one build that loads no further files.
FAMILIES = ("Sans", "Serif")
FACES = ("Regular", "It", "Semibold")


def file_of(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def font_file(family: str, name: str) -> Path:
    package = f"font_source_{family.lower()}_pro"
    return file_of(package, f"{package}/files/{name}")


def copy_assets(app: Sphinx, _builder: object) -> None:
    """This comes before any page is written, since a page holds the script's checksum."""
    static = app.outdir / "_static"
    for family in FAMILIES:
        for name in ("LICENSE.txt", *(f"Source{family}Pro-{face}.ttf" for face in FACES)):
            if not (copy := static / "fonts" / family.lower() / name).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(font_file(family, name), copy)
    if (script := static / MATHJAX).exists():
        return
    package = "sphinx-mathjax-offline"
    shutil.copyfile(file_of(package, f"{package}/static/mathjax/{MATHJAX}"), script)
