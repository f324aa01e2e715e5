"""Sphinx's settings, for every course."""

import html
import json
import os
from pathlib import Path

# src/driver/site.cpp writes these.
settings_file = Path(os.environ["WORKBOOK_SETTINGS"])
settings = json.loads(settings_file.read_text(encoding="utf-8"))

# The theme writes the title into pages as it stands.
project = html_title = html.escape(" ".join(settings["title"].split()))
author = copyright = settings["author"]
html_logo = settings["logo"] or None
language = settings["language"]
workbook_api = settings["api"]
html_context = {key: settings[key] for key in ("words", "editions", "credits")}
html_search_language = "en"  # Ours, which also finds Chinese.
extensions = ["myst_parser", "breathe", "sphinx_copybutton", "workbook_sphinx"]
source_suffix = {".md": "markdown"}

myst_enable_extensions = ["colon_fence", "dollarmath", "deflist"]
myst_heading_anchors = 3
highlight_language = "cuda"
# Pygments rejects some valid code, such as a stray @, and then shows it unhighlighted.
suppress_warnings = ["misc.highlighting_failure"]

breathe_use_project_refids = True
breathe_show_include = False
cpp_id_attributes = [
    "__global__",
    "__device__",
    "__host__",
    "__constant__",
    "__managed__",
    "__restrict__",
    "__forceinline__",
    "__noinline__",
    "__grid_constant__",
]
toc_object_entries = False

html_theme = "furo"
templates_path = ["templates"]
furo_sidebar = ("search", "scroll-start", "navigation", "scroll-end")
html_sidebars = {
    "**": ["sidebar/brand.html", "editions.html", *(f"sidebar/{x}.html" for x in furo_sidebar)]
}
html_static_path = ["static", str(settings_file.parent / "static")]
html_css_files = ["book.css", "results.css", "diagrams.css", "exercises.css", "replay.css"]
html_css_files += ["editions.css", "print.css"]
html_js_files = ["words.js", "say.js", "machines.js", "reading.js", "editions.js"]
html_js_files += ["replay_timeline.js", "replay_story.js", "replay_arrays.js", "replay.js"]
html_favicon = "static/icon.svg"
html_copy_source = False
html_show_copyright = bool(author)
html_show_search_summary = False  # Summaries are fetched, which file:// forbids.
html_use_index = False
html_permalinks_icon = "#"
pygments_style = "workbook_sphinx.palette.Light"
pygments_dark_style = "workbook_sphinx.palette.Dark"

# Each in light and in dark. Furo reads those that begin with "color".
colours = {
    "color-background-primary": ("#fffefb", "#17191d"),
    "color-background-secondary": ("#f7f5ef", "#1d2025"),
    "color-background-hover": ("#ece9e0", "#2a2f36"),
    "color-background-border": ("#dedace", "#363c45"),
    "color-foreground-primary": ("#1f2328", "#dfe3e8"),
    "color-foreground-secondary": ("#53575c", "#adb4bd"),
    "color-foreground-muted": ("#5e6267", "#a0a7b0"),
    "color-brand-primary": ("#09664f", "#66d6b3"),
    "color-brand-content": ("#09664f", "#66d6b3"),
    "color-brand-visited": ("#09664f", "#66d6b3"),
    "color-highlighted-background": ("#ffe89c", "#55450f"),
    "color-highlight-on-target": ("#fff3c9", "#38310f"),
    "wb-claim": ("#1d55a6", "#8dbdf7"),
    "wb-predict": ("#8a5700", "#ecbc5e"),
    "wb-good": ("#136c31", "#6fd68d"),
    "wb-bad": ("#b3261e", "#ff9a90"),
    "wb-orange": ("#a85200", "#ffb057"),
    "wb-purple": ("#7440b5", "#c9a4f7"),
    "wb-terminal": ("#1b2027", "#050607"),
}
html_theme_options = {
    "light_css_variables": {name: light for name, (light, _) in colours.items()},
    "dark_css_variables": {name: dark for name, (_, dark) in colours.items()},
    "top_of_page_buttons": ["edit"],
}
