"""The built site, read from disk with no network."""

import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import browser
import pytest
from playwright.sync_api import expect

from lecture_lib import course

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb", reason="Add the site's tools: uv run --group site pytest -m slow")
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, Path(__file__).parents[1] / "tools/build_site.py", folder], check=True)
    return folder


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = {""}, []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        self.links += [urlsplit(attributes[name]) for name in ("href", "src") if attributes.get(name)]


def test_no_link_is_broken(site):
    pages = {path: Page(path) for path in site.rglob("*.html") if "_static" not in path.parts}
    assert len(pages) > len(course.notebooks())
    for path, page in pages.items():
        for link in (link for link in page.links if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.exists(), (path, link)
            assert target not in pages or unquote(link.fragment) in pages[target].ids, (path, link)


def test_pages_show_their_mathematics_pictures_and_solutions_offline(site, chromium):
    page = browser.new_page(chromium)
    for notebook in course.notebooks():
        page.goto((site / "notebooks" / f"{notebook.stem}.html").as_uri())
        page.evaluate("MathJax.startup.promise.then(() => null)")
        text = notebook.read_text(encoding="utf-8")
        assert page.locator("mjx-container").count() and not page.locator("mjx-merror").count()
        assert "$" not in "".join(page.locator("article p").all_text_contents()), notebook.name
        assert page.locator("article figure img[alt]").count() == text.count('"Explorer: ')
        assert page.locator("summary", has_text="Solution").count() >= text.count('"exercises.check(')
    page.goto((site / "search.html").as_uri() + "?q=coalescence")
    expect(page.locator("#search-results a[href*='11_perfect_sampling']").first).to_be_visible()
    assert not page.strays
