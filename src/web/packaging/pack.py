"""pack.py TOOLS EMSCRIPTEN RUNTIME SYSTEM_LIBRARY...: writes kit/ in the build folder.

kit/site is copied to a site's _run/, and checkers are linked with kit/lib. A part is gzipped, since
a host may compress nothing, and is named after its content. What seldom changes is kept apart from
what does, so that a new release costs a returning reader little.
"""

import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import llvm_explorer

SOURCES = Path(__file__).resolve().parents[2]
CODEMIRROR = "conda/lib/python3*/site-packages/nbclassic/static/components/codemirror"
KIT = Path("kit")
PACKED = Path("packed")  # Kept between builds, as clang takes seconds to compress.
WIRE_LIMIT = 35_000_000

Files = dict[str, bytes]


def files_below(folder: Path, place: str) -> Files:
    files = (file for file in folder.rglob("*") if file.is_file())
    return {f"{place}/{file.relative_to(folder)}": file.read_bytes() for file in files}


def archive_of(files: Files) -> bytes:
    """The format is the one that ../workers/bytes.js reads."""
    paths = sorted(files)
    index = json.dumps([[path, len(files[path])] for path in paths])
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def strip_libraries(tools: Path, libraries: list[Path]) -> Files:
    """Each loses its debug information, and the name of its variant."""
    files = {}
    for library in libraries:
        copy = KIT / "lib" / re.sub(r"-legacy\w+", "", library.name)
        objcopy = tools / "conda/bin/llvm-objcopy"
        subprocess.run([objcopy, "--strip-debug", library, copy], check=True)
        files[f"/lib/wasm/{copy.name}"] = copy.read_bytes()
    return files


def add_part(name: str, contents: bytes) -> Path:
    stem, suffix = name.split(".")
    packed = PACKED / f"{stem}-{hashlib.sha256(contents).hexdigest()[:16]}.{suffix}.gz"
    if not packed.exists():
        for old in PACKED.glob(f"{stem}-*.{suffix}.gz"):
            old.unlink()
        draft = PACKED / "draft"
        draft.write_bytes(gzip.compress(contents, compresslevel=7, mtime=0))
        draft.rename(packed)
    os.link(packed, KIT / "site/kit" / packed.name)
    return packed


def write_parts(parts: Files) -> None:
    packed = {name: add_part(name, contents) for name, contents in parts.items()}
    total = sum(file.stat().st_size for file in packed.values())
    if total > WIRE_LIMIT:
        sys.exit(f"error: the kit has {total} bytes, and a reader is promised {WIRE_LIMIT} at most")
    listing = {
        name: {"file": f"kit/{file.name}", "size": file.stat().st_size}
        for name, file in packed.items()
    }
    (KIT / "site/kit.json").write_text(json.dumps(listing, indent=2) + "\n")


def opening_comment(source: Path) -> bytes:
    """These packages carry their licence at the top of a file."""
    comment = re.match(rb"\s*(/\*.*?\*/|(//[^\n]*\n)+)", source.read_bytes(), re.DOTALL)
    assert comment, f"{source} has no licence at its top"
    return comment[1] + b"\n"


def write_licences(tools: Path, emscripten: Path, of_clang: Files) -> None:
    include = tools / "conda/include"
    licences = of_clang | {
        "musl.txt": (emscripten / "system/lib/libc/musl/COPYRIGHT").read_bytes(),
        "fmt.txt": opening_comment(include / "fmt/format.h"),
        "nlohmann-json.txt": opening_comment(include / "nlohmann/json.hpp"),
        "xxhash.txt": opening_comment(include / "xxhash.h"),
        "workbook.txt": (SOURCES.parent / "LICENSE").read_bytes(),
    }
    for name, text in licences.items():
        (KIT / "site/licences" / name).write_bytes(text)


def copy_codemirror(tools: Path) -> None:
    source = next(tools.glob(CODEMIRROR))
    folder = KIT / "site/codemirror"
    shutil.copy(source / "addon/runmode/runmode-standalone.js", folder)
    shutil.copy(source / "mode/clike/clike.js", folder)
    (KIT / "site/licences/codemirror.txt").write_bytes(opening_comment(folder / "clike.js"))


def main(tools: Path, emscripten: Path, runtime: Path, *system_libraries: Path) -> None:
    shutil.rmtree(KIT, ignore_errors=True)
    for folder in ("lib", "site/kit", "site/licences", "site/codemirror"):
        (KIT / folder).mkdir(parents=True)
    PACKED.mkdir(exist_ok=True)

    [wheel] = (tools / "wheel").glob("*.whl")
    clang = llvm_explorer.unpack(wheel)
    system = clang.headers | strip_libraries(tools, list(system_libraries))
    simulator = (
        files_below(SOURCES / "simulator/include", "/simulator/include")
        | files_below(SOURCES / "lesson/wb", "/lesson/wb")
        | strip_libraries(tools, [runtime])
    )
    modules = ("engine.js", "engine.wasm", "compiler.js", "compiler.wasm")
    write_parts(
        {name: Path(name).read_bytes() for name in modules}
        | {"clang.js": clang.script, "clang.wasm": clang.wasm}
        | {"system.files": archive_of(system), "simulator.files": archive_of(simulator)}
    )
    write_licences(tools, emscripten, clang.licences)
    copy_codemirror(tools)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
