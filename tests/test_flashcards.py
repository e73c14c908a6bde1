"""The cards, the pile and the deck; then the deck in real JupyterLab and Voilà."""

import re
from collections import Counter

import browser
import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from lecture_lib import course
from lecture_lib.flashcards import Card, Deck, Pile, load

CARDS = load()
REVIEW = "13_review.ipynb"


def shown(side):
    return "".join(output["data"]["text/markdown"] for output in side.outputs)


def answer(deck, known):
    deck.flip()
    deck.grade(known)


@pytest.mark.parametrize("section", sorted({card.section for card in CARDS}))
def test_each_card_links_to_one_heading(section):
    name, anchor = section.split("#")
    cells = nbformat.read(course.find(name), as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert [each.replace(" ", "-") for each in re.findall(r"^#+ (.+)$", text, re.MULTILINE)].count(
        anchor
    ) == 1


def test_the_cards_differ_and_cover_every_lesson():
    assert len({card.question for card in CARDS}) == len(CARDS) >= 18
    assert {int(card.section[:2]) for card in CARDS} == set(range(1, 13))


def test_a_missed_card_comes_round_after_four_others():
    pile = Pile(CARDS)
    pile.grade(known=False)
    assert pile.waiting == [*CARDS[1:5], CARDS[0], *CARDS[5:]]


@given(st.integers(1, 8), st.lists(st.sampled_from([True, False, "shuffle"]), max_size=30))
def test_a_card_leaves_the_pile_only_by_being_known(size, moves):
    pile, known = Pile(CARDS[:size]), []
    for move in moves:
        if move == "shuffle":
            pile.shuffle(rng=1)
        elif pile.waiting:
            known += pile.waiting[:1] if move else []
            pile.grade(move)
    assert Counter(known + pile.waiting) == Counter(CARDS[:size])


def test_the_answer_is_hidden_until_the_flip_and_cannot_be_graded_before():
    deck = Deck()
    deck.grade(known=True)
    assert (shown(deck.front), shown(deck.back)) == (CARDS[0].question, "")
    deck.flip()
    assert CARDS[0].answer.strip() in shown(deck.back) and f"]({CARDS[0].section})" in shown(deck.back)
    deck.grade(known=False)
    assert (shown(deck.front), shown(deck.back)) == (CARDS[1].question, "")
    assert deck.status.value.startswith(f"1 to come round again · 0 of {len(CARDS)} known")


def test_shuffles_are_seeded_and_leave_the_list_alone():
    cards = list(CARDS)
    decks = [Deck(cards, rng=seed) for seed in (1, 1, 2)]
    for deck in decks:
        deck.shuffle()
    first, same, other = (list(deck.pile.waiting) for deck in decks)
    decks[0].restart()
    decks[0].shuffle()
    assert first == same != other and first != decks[0].pile.waiting and cards == CARDS


def test_a_topic_ends_with_the_score_and_what_to_reread():
    deck = Deck()
    deck.topic.value = "Markov chains"
    cards = [card for card in CARDS if card.topic == "Markov chains"]
    assert deck.pile.waiting == cards
    for known in [True, False, False, *[True] * (len(cards) - 1)]:
        answer(deck, known)
    answer(deck, known=False)  # nothing is left, and nothing happens
    assert f"{len(cards) - 2} of {len(cards)} at the first try" in shown(deck.back)
    assert re.findall(r"^- (.+)$", shown(deck.back), re.MULTILINE) == [cards[1].link, cards[2].link]
    with pytest.raises(ValueError, match="no card left"):
        deck.pile.grade(known=True)
    deck.shuffle()
    assert Counter(deck.pile.waiting) == Counter(cards) and not deck.pile.misses


def test_with_no_kernel_every_answer_folds_out():
    bundle = Deck()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert bundle["text/plain"] == f"Flashcards: a deck of {len(CARDS)}"
    folded = re.findall(r"<details>(.*?)</details>", bundle["text/markdown"], re.DOTALL)
    for card, text in zip(CARDS, folded, strict=True):
        assert card.answer.strip() in text and card.link in text


def test_a_file_of_your_own(tmp_path):
    (path := tmp_path / "mine.toml").write_text("[[card]]\nquestion = 'π?'\nanswer = '$\\pi$'", "utf-8-sig")
    deck = Deck(load(path))
    deck.flip()
    assert (shown(deck.front), shown(deck.back)) == ("π?", r"$\pi$")
    deck.grade(known=True)
    assert "every one" in shown(deck.back)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no cards"),
        ("[card]\nquestion = 'Q'", r"the line \[\[card\]\]"),
        ("[[card]]\nquestion = 'Q'", r"Card 1 .* has \['question'\]"),
        ("[[card]]\nquestion = 'Q'\nanswer = 'A'\ntpoic = 'T'", "tpoic"),
        ("[[card]]\nquestion = 'Q'\nanswer = 2", "answer must be text in quotes, but it is 2"),
        ("[[card]]\nquestion = ' '\nanswer = 'A'", "needs some text"),
        ("[[card]]\nquestion = 'Q'\nanswer = \"$\\pi$\"", "single quotes"),
    ],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=message):
        load(path)


def test_bad_cards_are_refused():
    for cards in ("mine.toml", [("Q", "A")], Card("Q", "A")):
        with pytest.raises(TypeError, match="list of Card"):
            Deck(cards)
    with pytest.raises(ValueError, match="empty"):
        Deck([])


def expect_status(deck, text):
    expect(deck.locator(".flashcards-status")).to_contain_text(text, timeout=browser.PATIENCE)


def go_through(deck):
    """Flip and know each card in turn, pausing once its mathematics is typeset."""
    for count, card in enumerate(CARDS, start=1):
        browser.flip_a_card(deck)
        expect(deck).not_to_contain_text("$", use_inner_text=True, timeout=browser.PATIENCE)
        formulas = len(re.findall(r"\$\$?[^$]+\$\$?", card.question + card.answer))
        expect(deck.locator("mjx-container")).to_have_count(formulas, timeout=browser.PATIENCE)
        assert not deck.locator("mjx-merror").count()
        yield card
        deck.page.keyboard.press("2")
        expect_status(deck, f"{count} of {len(CARDS)} known")


@pytest.mark.slow
def test_in_jupyterlab_the_keys_mathematics_and_links_work(chromium, tmp_path):
    with browser.serving(*browser.LAB_OPTIONS, cwd=tmp_path) as (address, _, _):
        page = browser.new_page(chromium)
        browser.open_notebook(page, address, REVIEW)

        def cells():
            found = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
            return [(cell["cell_type"], cell["source"]) for cell in found]

        before = cells()
        index = before.index(("code", "flashcards.Deck()"))
        cell = browser.show_cell(page, index)
        cell.locator("summary").first.click()  # before anything has run
        cell.locator("details[open] mjx-container").first.wait_for()

        assert browser.run_all(page) == []
        deck = browser.show_cell(page, index).locator(".flashcards")
        deck.locator(".flashcards-keys").wait_for(state="attached")
        deck.locator(".flashcards-card").click()
        deck.locator(".flashcards-answer a").wait_for()
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.node.focus()")  # as JupyterLab may
        for key in ["a", "b", "d", "d", "m", "x", "3", "Shift+Enter", "1"]:  # each edits or runs a cell
            page.keyboard.press(key)
        expect_status(deck, "1 to come round again")
        assert cells() == before

        page.keyboard.press("s")
        expect(deck).not_to_contain_text("three routes", timeout=browser.PATIENCE)
        deck.locator(".flashcards-restart").click()
        expect(deck).to_contain_text(CARDS[0].question, timeout=browser.PATIENCE)
        heights = set()
        for card in go_through(deck):
            heights.add(round(deck.bounding_box()["height"]))
            if card in (CARDS[0], CARDS[15], CARDS[-1]):  # two headings with punctuation, and one without
                name, anchor = card.section.split("#")
                deck.locator(".flashcards-answer a").click()
                browser.wait_for_kernel(page, name)
                heading = page.locator(".jp-NotebookPanel:visible h2", has_text=anchor.replace("-", " "))
                expect(heading).to_be_in_viewport(timeout=browser.PATIENCE)
                page.evaluate("path => void jupyterapp.commands.execute('docmanager:open', {path})", REVIEW)
                browser.wait_for_kernel(page, REVIEW)
                deck.focus()
        assert len(heights) == 1, "the buttons move from card to card"

        page.keyboard.press("Escape")
        page.keyboard.press("b")
        assert len(cells()) == len(before) + 1 and not page.strays
        page.close()


@pytest.mark.slow
def test_every_card_fits_its_slide(chromium):
    with browser.serving("present", "13") as (address, _, _):
        page = browser.new_page(chromium, 1280, 720)
        browser.open_slides(page, address, REVIEW)
        while not (deck := page.locator(".current .flashcards")).count():
            page.keyboard.press("PageDown")
        for card in go_through(deck):
            assert browser.slide_faults(page) == [], card.question
        page.keyboard.press("PageDown")  # the clicker works while the deck has the focus
        assert not deck.count() and not page.strays
        page.close()
