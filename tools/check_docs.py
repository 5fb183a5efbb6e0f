"""Fails if a link or a source path in the manual, or a page that the code names, is not there.

It also fails for a page that the index leaves out. Addresses on the web are not followed.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.host import ROOT

INDEX = ROOT / "docs/README.md"
SOURCE_FOLDERS = ("benches", "crates", "deploy", "scripts", "src", "systemd", "tests", "tools")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
SOURCE_PATH = re.compile(rf"`((?:{'|'.join(SOURCE_FOLDERS)})/[\w./-]*)")
PAGE_PATH = re.compile(r"\bdocs/[\w/-]+\.md")


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        if not target.exists():
            yield path
        elif anchor and anchor not in anchors(target):
            yield f"{path}#{anchor}"


def missing_paths(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    return (path for path in pattern.findall(text) if not (ROOT / path).exists())


def sources() -> Iterator[Path]:
    for file in [*ROOT.iterdir(), *(file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*"))]:
        if file.is_file() and file.suffix != ".md" and not {"node_modules", "__pycache__"} & set(file.parts):
            yield file


def faults() -> Iterator[tuple[Path, str]]:
    manual = sorted(ROOT.glob("docs/*/*.md"))
    for page in [*ROOT.glob("*.md"), INDEX, *manual]:
        for missing in [*broken_links(page), *missing_paths(SOURCE_PATH, prose(page))]:
            yield page, f"there is no {missing}"
    for file in sources():
        for missing in missing_paths(PAGE_PATH, file.read_text(errors="replace")):
            yield file, f"there is no {missing}"
    listed = {INDEX.parent / path for path, _ in LINK.findall(prose(INDEX))}
    yield from ((page, "docs/README.md does not list it") for page in manual if page not in listed)


if __name__ == "__main__":
    sys.exit("\n".join(f"{file.relative_to(ROOT)}: {fault}" for file, fault in faults()) or None)
