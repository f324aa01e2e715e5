"""check.py PROGRAM SCENE: fails unless today's program does in a scene what the release did."""

import sys

from scenes import FIXTURES, play, read_json


def differences(then, now, place):
    """A key that the release did not have breaks no script, and is no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "(missing)"), f"{place} / {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place} / {index}")
    elif then != now:
        yield f"{place}\n  the release: {then!r}\n  today:       {now!r}"


program, scene = sys.argv[1:]
expected = read_json(FIXTURES / "expected.json")[scene]
sys.exit("\n".join(differences(expected, play(scene, program), scene)) or 0)
