"""Makes an incremental build write what a clean one would, and little else.

Sphinx writes a page again when its source changes. But a page also shows what others decide: the
sidebar, its neighbours' titles, and the targets of its links. We note a hash of those for each page
that is written, and write it again when the hash differs.
"""

import json
import posixpath
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import TypedDict
from urllib.parse import unquote

from docutils import nodes
from jinja2 import FileSystemBytecodeCache
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.jinja2glue import BuiltinTemplateLoader

from .sidebar import outline_of, sidebar_of

FEW_PAGES = 8  # For these, handing the environment between processes costs more than it saves.


class Written(TypedDict):
    links: list[str]
    surroundings: str
    index_entries: list[tuple[str, str, str]]  # Sphinx does not read these back from its index.


def hash_of(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:16]


def note_targets(app: Sphinx, page: nodes.document) -> None:
    """Note a hash of all that a link to this page can depend on."""
    named = (nodes.title, nodes.caption, nodes.term, nodes.rubric, nodes.field_name)
    targets: list[object] = [outline_of(app.env, app.env.docname)]
    for node in page.findall(nodes.Element):
        if node["ids"] or node["names"]:
            targets += [node["ids"], node["names"]]
        if isinstance(node, named):
            targets.append(node.astext())
    app.env.metadata[app.env.docname]["targets"] = hash_of(targets)


def adopt_nodes(_app: Sphinx, page: nodes.document) -> None:
    """MyST parses reST in a document of its own, which holds the whole environment. Through the
    nodes that it made, each page would be saved with a copy."""
    for node in page.findall(include_self=False):
        node.document = page


def linked_pages(page_name: str, page: nodes.document) -> list[str]:
    folder = posixpath.dirname(page_name)
    files = {link.get("refuri", "").partition("#")[0] for link in page.findall(nodes.reference)}
    return sorted(
        posixpath.normpath(posixpath.join(folder, unquote(file))).removesuffix(".html")
        for file in files
        if file.endswith(".html")
    )


class IncrementalBuilder(StandaloneHTMLBuilder):
    def init(self) -> None:
        super().init()
        assert isinstance(self.templates, BuiltinTemplateLoader)
        self.templates.environment.bytecode_cache = FileSystemBytecodeCache(str(self.doctreedir))
        # The notes are absent during a build, so that all is written again after an interruption.
        self.notes = Path(self.doctreedir, "written.json")
        self.written: dict[str, Written] = {}
        if self.notes.exists():
            self.written = json.loads(self.notes.read_text())
            self.notes.unlink()

    def surroundings(self, page_name: str, links: list[str]) -> str:
        sidebar = sidebar_of(self.app)
        neighbours = [name for name in sidebar.relations.get(page_name, []) if name]
        return hash_of(
            [
                sidebar.html(page_name),
                [(name, outline_of(self.env, name).title) for name in neighbours],
                [self.env.metadata.get(name, {}).get("targets") for name in links],
            ]
        )

    def is_outdated(self, page_name: str) -> bool:
        last = self.written.get(page_name)
        return not last or last["surroundings"] != self.surroundings(page_name, last["links"])

    def write_doc_serialized(self, docname: str, doctree: nodes.document) -> None:
        super().write_doc_serialized(docname, doctree)
        assert self.indexer is not None
        # The search page takes each heading in the index for HTML.
        headings = self.indexer._all_titles
        headings[docname] = [(escape(text, quote=False), at) for text, at in headings[docname]]
        links = linked_pages(docname, doctree)
        self.written[docname] = {
            "links": links,
            "surroundings": self.surroundings(docname, links),
            "index_entries": self.indexer._index_entries.get(docname, []),
        }

    def handle_finish(self) -> None:
        written = {name: self.written[name] for name in sorted(self.env.found_docs)}
        self.write_search_index(written)
        self.remove_unused("_images", self.env.images.values())
        self.remove_unused("_downloads", self.env.dlfiles.values())
        draft = self.notes.with_suffix(".draft")
        draft.write_text(json.dumps(written))
        draft.replace(self.notes)

    def write_search_index(self, written: dict[str, Written]) -> None:
        index = self.indexer
        assert index is not None
        index._index_entries = {name: page["index_entries"] for name, page in written.items()}
        index._mapping = {word: pages for word, pages in index._mapping.items() if pages}
        index._title_mapping = {word: on for word, on in index._title_mapping.items() if on}
        with (self.outdir / self.searchindex_filename).open("w", encoding="utf-8") as file:
            index.dump(file, self.indexer_format)

    def remove_unused(self, folder: str, used: Iterable[tuple[set[str], str | Path]]) -> None:
        keep = {self.outdir / folder / name for _, name in used}
        for path in (self.outdir / folder).rglob("*"):
            if path.is_file() and path not in keep:
                path.unlink()


def prepare_reading(app: Sphinx, env: BuildEnvironment, page_names: list[str]) -> None:
    """Forget these pages all at once, or a label that moves between two would count twice."""
    # Each process would hand back its own copy of the C++ names that are known already.
    knows_names = bool(env.domains.cpp_domain.data["names"])
    for name in page_names:
        env.clear_doc(name)
    if len(page_names) <= FEW_PAGES or knows_names:
        app.parallel = 1


def find_outdated(app: Sphinx, env: BuildEnvironment) -> list[str]:
    assert isinstance(app.builder, IncrementalBuilder)
    # Sphinx numbers pictures of the same name in the order that it met them.
    for path, (pages, _) in env.images.items():
        env.images[path] = (pages, f"{hash_of(str(path))}-{Path(path).name}")
    return list(filter(app.builder.is_outdated, env.found_docs))


def setup(app: Sphinx) -> None:
    app.add_builder(IncrementalBuilder, override=True)
    app.connect("doctree-read", note_targets, priority=950)
    app.connect("doctree-read", adopt_nodes, priority=950)
    app.connect("env-before-read-docs", prepare_reading)
    app.connect("env-updated", find_outdated)
