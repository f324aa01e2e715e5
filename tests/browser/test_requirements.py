"""The pinned packages suit the oldest Python that the launcher accepts, whichever runs here."""

from importlib.metadata import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from sites import PROJECT

OLDEST_PYTHON = "3.11.0"  # Debian 12 has 3.11.2.


@pytest.mark.parametrize("folder", ["src/sphinx", "tests/browser"])
def test_no_pin_needs_a_later_python(folder):
    lines = (PROJECT / folder / "requirements.txt").read_text().splitlines()
    names = [Requirement(line).name for line in lines if not line.startswith("#")]
    wanted = {name: SpecifierSet(metadata(name).get("Requires-Python", "")) for name in names}
    assert [name for name in names if OLDEST_PYTHON not in wanted[name]] == []
