"""Every page, heading and picture that the manual or the code names exists."""

import re

from helpers import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    """Each as the file and the heading, which may be empty."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    found = [(page, *link) for page in PAGES for link in links(page)]
    assert len(found) > 100
    assert [
        f"{page.name}: {target.name}#{anchor}"
        for page, target, anchor in found
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def test_the_index_has_every_page_and_a_page_shows_every_picture():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {target for target, _ in links(index)} == {index}
    assert set(DOCS.rglob("*.png")) <= {target for page in PAGES for target, _ in links(page)}


def test_pages_that_the_code_names_exist():
    files = [path for name in ("src", "kernels", "tests") for path in (ROOT / name).rglob("*")]
    named = {
        name.decode()
        for path in files
        if path.is_file()
        for name in re.findall(rb"docs/[\w/-]+\.md", path.read_bytes())
    }
    assert len(named) > 10
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_files_that_the_manual_names_exist():
    pattern = r"`((?:src|kernels|tests|assets)/[\w/.-]+)[` ]"
    named = {name for page in PAGES for name in re.findall(pattern, prose(page))}
    assert len(named) > 30
    assert [name for name in named if not (ROOT / name).exists()] == []
