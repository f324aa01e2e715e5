"""What src/web/workers does about a bad network, a new release of the site and a crash of clang."""

import json
import shutil

from hosting import hosted
from reader import Reader

HELLO = '#include <cstdio>\nint main() { std::puts("hello"); }'
TOO_DEEP_FOR_CLANG = "int main() { return " + "!" * 200_000 + "1; }"
RUN = """async (code) => {
  const { ask } = await import("/_run/client.js");
  const progress = [];
  const response = await ask({ do: "run", code }, (step) => progress.push(step));
  return { ...response, progress };
}"""


def test_the_kit_outlasts_a_broken_download_a_crash_and_a_release(browser, runnable_site, tmp_path):
    run = shutil.copytree(runnable_site / "_run", tmp_path / "_run")
    (tmp_path / "index.html").write_text("<!doctype html>")
    kit = json.loads((run / "kit.json").read_text())
    with hosted(tmp_path) as host, browser.new_context() as context:
        reader = Reader(context, host.address)

        def parts_sent():
            return [path.removeprefix("/_run/") for path, _ in host.sent if "/kit/" in path]

        part = run / kit["simulator.files"]["file"]
        whole = part.read_bytes()
        part.write_bytes(whole[: len(whole) // 2])
        page = reader.open("index.html")
        broken = page.evaluate(RUN, HELLO)
        assert broken["outcome"] == "error"
        assert "could not be downloaded" in broken["summary"]

        part.write_bytes(whole)
        mended = page.evaluate(RUN, HELLO)
        assert mended["outcome"] == "good"
        *_, last = (step for step in mended["progress"] if step["stage"] == "downloading")
        assert last["loaded"] == last["total"] >= len(whole)

        crashed = page.evaluate(RUN, TOO_DEEP_FOR_CLANG)
        assert crashed["outcome"] == "bad"
        assert "compiler crashed" in json.dumps(crashed)

        # The next compiler finds a release in which one part has a new name.
        renamed = kit["compiler.wasm"]["file"].replace("compiler-", "compiler-next-")
        (run / kit["compiler.wasm"]["file"]).rename(run / renamed)
        kit["compiler.wasm"]["file"] = renamed
        (run / "kit.json").write_text(json.dumps(kit))
        host.sent.clear()
        assert page.evaluate(RUN, HELLO)["outcome"] == "good"
        assert parts_sent() == [renamed]
