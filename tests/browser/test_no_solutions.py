"""A site that is built again with --no-solutions gives nothing away, in any of its files."""

import gzip
import shutil
from pathlib import Path

from asking import engine_of
from sites import workbook

SECRETS = (b"SecretCode", b"SecretExplanation", b"SecretMistake")


def secrets_in(site):
    """Search drops a word's capitals, and its ending."""
    found = set()
    for file in filter(Path.is_file, site.rglob("*")):
        text = file.read_bytes()
        text = (gzip.decompress(text) if file.suffix == ".gz" else text).lower()
        found |= {secret for secret in SECRETS if secret[:9].lower() in text}
    return found


def test_no_file_holds_a_solution_an_explanation_or_a_wrong_answer(browser, tmp_path):
    shutil.copytree(Path(__file__).with_name("runnable") / "chapters", tmp_path / "chapters")
    exercise = tmp_path / "chapters/01-trials/exercises/1b-reverse.cu"
    exercise.write_text(
        exercise.read_text()
        .replace("// %% solution:\n", "// %% solution:\n  // SecretExplanation\n")
        .replace("__syncthreads();", "__syncthreads();  // SecretCode")
        .replace(
            "// %% harness:",
            "// %% wrong:\n// - __syncthreads();\n// + SecretMistake();\n\n// %% harness:",
        )
    )
    site = tmp_path / "build/html"
    workbook(tmp_path, "build", "--recorded")
    assert secrets_in(site) == {b"SecretCode", b"SecretExplanation"}

    workbook(tmp_path, "build", "--recorded", "--no-solutions")
    assert secrets_in(site) == set()
    assert (site / "_run/exercises/1b.wasm.gz").exists()
    with engine_of(browser, site) as ask:
        response = ask({"do": "solution", "exercise": "1b", "work": {}, "confirmed": True})
    assert response["summary"] == "This copy of the course has no solution to 1b."
