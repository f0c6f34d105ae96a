"""The docs' commands and code run, each page's in order in one folder."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import pukeko
from tests.docs import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def lay_out_a_users_files():
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("results", ".*"))
    rows = pukeko.read("sample:credit").to_pandas().rename(columns={"class": "status"})
    rows.to_csv("loans.csv", index=False)
    rows.drop(columns="status")[:50].to_csv("applicants.csv", index=False)


@each_page
def test_the_examples_run(run, page):
    lay_out_a_users_files()
    names = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
        if file := re.match(r"# (\S+\.\w+)\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            # The README's lines that install pukeko are run by .ci/run.
            for line in (line for line in code.splitlines() if line.startswith("pukeko ")):
                run(*shlex.split(line)[1:])


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8"), re.M
        )
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
        ]


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.text()
