"""Lets CI audit only the pages that have changed. Without WORKBOOK_CI_CACHE, nothing is kept."""

import re
from functools import cache
from hashlib import sha256
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sites import CI_CACHE

LINK = re.compile(r'<\w[^<>]*?[ :](?:href|src)="([^"]*)"')


def links_in(text):
    return sorted({unescape(link) for link in LINK.findall(text)})


def key_of(site, name, browser_version):
    """A hash of the page, of all that it can load, and of what judges it."""
    page = site / name
    links = map(urlsplit, links_in(page.read_text(encoding="utf-8")))
    named = [page.parent / unquote(link.path) for link in links if not link.scheme]
    files = [page, *(file for file in named if file.is_file() and file.suffix != ".html")]
    folders = (site / "_static", site / "_run/page", Path(__file__).parent)
    common = [digest_of_folder(folder) for folder in folders]
    return sha256(repr([name, browser_version, common, *map(digest, files)]).encode()).hexdigest()


def digest(file):
    return sha256(file.read_bytes()).hexdigest()


@cache
def digest_of_folder(folder):
    files = (f for f in sorted(folder.rglob("*")) if f.is_file() and f.suffix != ".pyc")
    return [(str(file.relative_to(folder)), digest(file)) for file in files]


def has_passed(key):
    return bool(CI_CACHE) and Path(CI_CACHE, "passed", key).exists()


def note_pass(key):
    if CI_CACHE:
        Path(CI_CACHE, "passed", key).touch()
