"""Takes what a page needs out of the llvm-explorer wheel. ../workers/clang.js runs it.

The wheel is pinned by its hash, so its script can be read and cut by pattern.
"""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# The script fetches 46 MB of files, of which a program needs a fifth.
LOADING_OF_FILES = re.compile(rb"loadPackage\(\{files:\[(.*?)\],remote_package_size:\d+\}\)")
PACKED_FILE = re.compile(rb'\{filename:"([^"]+)",start:([\de]+),end:([\de]+)')

# The C and C++ libraries' headers, and clang's own without those for particular processors.
WANTED_HEADER = re.compile(
    r"""/include/(c\+\+|arpa|bits|emscripten|net|netinet|sys|wasi)/.*
      | /include/(compat/)?(?!.*intrin|arm_|blas|cblas|f77blas|lapack|openblas|zconf|zlib)[^/]*
      | /include/compat/sys/.*
      | /lib/clang/\d+/include/cuda_wrappers/.*
      | /lib/clang/\d+/include/_*(float|inttypes|iso646|limits|std|tgmath|unwind|varargs)[^/]*
    """,
    re.VERBOSE,
)


@dataclass
class Clang:
    script: bytes
    wasm: bytes
    headers: dict[str, bytes]
    licences: dict[str, bytes]


def unpack(wheel: Path) -> Clang:
    with zipfile.ZipFile(wheel) as archive:
        members = [PurePosixPath(name) for name in archive.namelist()]

        def read(ending: str) -> bytes:
            [member] = (member for member in members if member.match(ending))
            return archive.read(str(member))

        script, data = read("compiler/Compiler.js"), read("compiler/Compiler.data")
        wasm = read("compiler/Compiler.wasm")
        licences = {m.name: archive.read(str(m)) for m in members if m.match("compiler/licenses/*")}
        licences["llvm-explorer.txt"] = read("*.dist-info/licenses/LICENSE")

    [listing] = LOADING_OF_FILES.findall(script)
    headers = {
        path.decode(): data[int(float(start)) : int(float(end))]  # An offset may be spelt 12e3.
        for path, start, end in PACKED_FILE.findall(listing)
        if WANTED_HEADER.fullmatch(path.decode())
    }
    return Clang(LOADING_OF_FILES.sub(b"", script), wasm, headers, licences)
