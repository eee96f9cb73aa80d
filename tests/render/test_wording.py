"""Every language has every message, every key that the program can ask for exists, and no message is dead."""

import ast
import re
from pathlib import Path

import pytest
from built_keys import BUILT, READ_BY_SCRIPTS

from engine.data.examples import examples
from engine.explain.terms import count
from engine.practice.problems import THEMES, theme_named
from engine.render.language import about, area, language_for, template
from engine.render.listing import PSEUDOCODE
from engine.render.style import LANGUAGES, WORDING
from engine.render.writer import Writer

ROOT = Path(__file__).parents[2]
AREAS = sorted({path.stem for path in WORDING.glob("*/*.toml")} - {"labels", "terms"})  # they are not messages
KEYS = {f"{name}.{key}" for name in AREAS for key in area(name, "en")}
SOURCES = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("pages/**/*.py")]
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_text("utf-8")))]
STRINGS = {node.value for node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
BUILT_KEYS = {pattern.replace("*", value) for pattern, values in BUILT.items() for value in values}


def looks_like_a_key(text):
    return re.fullmatch(rf"({'|'.join(AREAS)})\.[\w*.]*[\w*]", text) and not text.endswith(
        (".css", ".js", ".py", ".txt")
    )


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("name", AREAS)
def test_every_language_has_every_message_with_the_same_blanks(name, language):
    assert set(area(name, "en")) == set(area(name, language))
    for key in area(name, "en"):
        english, other = (template(f"{name}.{key}", each) for each in ("en", language))
        needed = {blank for _, blank, forms in english if blank and not forms}
        assert needed <= {blank for _, blank, _ in other if blank} <= {blank for _, blank, _ in english}, key


def test_every_key_in_the_source_has_wording():
    parts = {part for node in NODES if isinstance(node, ast.JoinedStr) for part in node.values}
    whole = (node.value for node in NODES if isinstance(node, ast.Constant) and node not in parts)
    keys = {text for text in whole if isinstance(text, str) and looks_like_a_key(text)}
    assert len(keys) > 500
    assert keys - KEYS == {"prune.usual"}  # a parameter of links


def test_every_way_of_building_a_key_is_listed():
    patterns = {
        "".join(part.value if isinstance(part, ast.Constant) else "*" for part in node.values).replace("*.*", "*")
        for node in NODES
        if isinstance(node, ast.JoinedStr)
    }
    assert set(filter(looks_like_a_key, patterns)) - set(BUILT) == set()


def test_every_key_that_is_built_has_wording():
    assert set() == BUILT_KEYS - KEYS


def test_every_message_is_used():
    scripts = [*ROOT.glob("engine/**/*.js"), *ROOT.glob("pages/**/*.js")]
    words = STRINGS | {word for path in scripts for word in re.findall(r"\w+", path.read_text("utf-8"))}
    used = STRINGS | BUILT_KEYS | {f"{name}.{word}" for name in READ_BY_SCRIPTS for word in words}
    tables = {*examples(), *(example.family for example in examples().values())}
    used |= {f"examples.{name}.{part}" for name in tables for part in ("title", "teaches", "credit", "remark")}
    used |= {f"listing.{key}" for key, *_ in PSEUDOCODE} | {"listing.in_words", "listing.in_python"}
    used |= {key for key in KEYS if key.startswith(tuple(f"themes.{name}_" for name in THEMES))}
    assert KEYS - used == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_and_the_invented_tables_have_their_words(language):
    for words in (about(name, language) for name in examples()):
        assert words.title and words.teaches and words.credit
    assert all(verdict.levels for _, (*_, verdict, _) in (theme_named(name, language) for name in THEMES))


@pytest.mark.parametrize(
    "locale, language", [("zh-TW", "zh"), ("zh", "zh"), ("en-GB", "en"), ("tlh", "en"), ("", "en")]
)
def test_a_browser_gets_its_own_language_or_english(locale, language):
    assert language_for(locale) == language


@pytest.mark.parametrize("weight, words", [(1, "1 row"), (0.9999999, "1 row"), (1.5, "1.5 rows"), (0, "0 rows")])
def test_a_plural_follows_the_number_as_it_is_printed(weight, words):
    assert Writer()("tree.rows", count=count(weight)) == words


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_explained_term_is_one_that_the_wording_uses(language):
    wording = " ".join(text for name in AREAS for text in area(name, language).values()).lower()
    assert [forms for forms in area("terms", language) if forms.split("|")[0].lower() not in wording] == []
