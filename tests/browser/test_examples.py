"""The playground's examples do what their comments say."""

import pytest
from asking import blocks
from sites import PROJECT

EXAMPLES = {file.stem[2:]: file.read_text() for file in (PROJECT / "src/web/examples").iterdir()}


def marked_lines(response, code):
    return {code.splitlines()[mark["line"] - 1].strip() for mark in response["marks"]}


def test_each_example_is_tested():
    assert set(EXAMPLES) == {"first-kernel", "race", "overrun", "coalescing"}


def test_the_first_kernel_prints_its_squares(ask):
    response = ask({"do": "run", "code": EXAMPLES["first-kernel"]})
    assert (response["outcome"], response["marks"]) == ("good", []), response
    assert blocks(response, "console")[0]["text"].endswith("9 squared is 81\n")


@pytest.mark.parametrize(
    ("name", "kind", "line", "repair"),
    [
        (
            "race",
            "race",
            "numbers[threadIdx.x] = tile[count - 1 - threadIdx.x];",
            "__syncthreads();",
        ),
        ("overrun", "out-of-bounds", "values[i] = 0.5f * i;", "if (i < count)"),
    ],
)
def test_a_fault_is_named_at_its_line_until_it_is_repaired(ask, name, kind, line, repair):
    code = EXAMPLES[name]
    response = ask({"do": "run", "code": code})
    assert any(f"error: {kind}:" in found["text"] for found in blocks(response, "finding")), (
        response
    )
    assert line in marked_lines(response, code)
    assert ask({"do": "run", "code": code.replace(line, f"{repair} {line}")})["outcome"] == "good"


def test_a_column_takes_eight_times_the_sectors_of_a_row(ask):
    table = blocks(ask({"do": "run", "code": EXAMPLES["coalescing"]}), "table")[0]
    column = table["columns"].index("Sectors per load request")
    assert [row[column] for row in table["rows"][:-1] if row[column] != "-"] == ["4.00", "32.00"]
