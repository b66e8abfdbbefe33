"""The files that users stored with a release, the manual's links, and the notebook."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import exactchain
from exactchain import LearningSystem, analyze, read_value

TESTS = Path(__file__).parent
ROOT = TESTS.parent
SAVED = TESTS / "saved"


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        links = re.findall(r"\]\((?!https://)([^)#\s]+)\)", page.read_text("utf-8"))
        assert [link for link in links if not (page.parent / link).exists()] == [], page


@pytest.mark.parametrize("name", ["family.rules", "family.csv"])
def test_a_saved_family_and_distribution(name):
    family = exactchain.load_family(SAVED / name)
    weights = exactchain.load_distribution(SAVED / "distribution.csv")
    system = LearningSystem(family, "110", distribution=weights)
    assert analyze(system).expected_examples[family.grammar("111")] == read_value("-3/(a+b+c-1)")


@pytest.mark.parametrize("name", ["chain.csv", "chain.drn"])
def test_a_saved_chain(name):
    found = exactchain.analyze_chain(exactchain.load_chain(SAVED / name), "rich")
    assert found.success["two"] == read_value("p/(1 - p + p^2)")


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("grammar.pcfg", "we saw stars"),
        ("grammar.pmcfg", "n n g n g g v"),
        ("automaton.att", "a b a"),
        ("automaton.dot", "a b a"),
    ],
)
def test_a_saved_language(name, sentence):
    language = exactchain.load_language(SAVED / name)
    assert sentence in language
    assert f"{sentence} {sentence}" not in language


def test_saved_claims_certificates_and_atlas():
    assert {exactchain.check(path).as_expected for path in SAVED.glob("claims*.toml")} == {True}
    assert {exactchain.verify(path).valid for path in SAVED.glob("*.json")} == {True}
    atlas = exactchain.load_atlas(SAVED / "atlas")
    assert (atlas.may_fail, atlas.from_each_start("L5")["success"]["L3"]) == (12, read_value("2/5"))


def test_a_saved_atlas_resumes(tmp_path, gibson_wexler):
    shutil.copytree(SAVED / "atlas", tmp_path / "atlas")
    (tmp_path / "atlas" / "targets" / "4.json.gz").unlink()
    assert exactchain.make_atlas(gibson_wexler, tmp_path / "atlas", each_start=True).must_fail == 6


def test_the_notebook(tmp_path, monkeypatch, compile_latex):
    for folder in "examples", "grammars":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples" / "study.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("text/latex" in output.get("data", ()) for output in outputs) >= 6

    def included(found):
        return (tmp_path / "examples" / "build" / f"{found[1]}.tex").read_text("utf-8")

    source = (ROOT / "examples" / "study" / "study.tex").read_text("utf-8")
    assert "after 71 examples" in compile_latex(re.sub(r"\\input\{(.+)\}", included, source))
