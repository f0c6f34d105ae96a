import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pukeko
from tests.tables import mixed_frame

AWKWARD = ["<script>alert(1)</script>", '"><img src=x> $a_b$ & 日本']


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.pictures, self.text = set(), {}, ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            named = dict(attributes)
            svg = base64.b64decode(named["src"].removeprefix("data:image/svg+xml;base64,"))
            self.pictures[named["alt"]] = "".join(ElementTree.fromstring(svg).itertext())

    def handle_data(self, data):
        self.text += data


def test_a_page_has_every_plot_and_keeps_text_as_text(run, tmp_path):
    rows = mixed_frame().replace({"c1": AWKWARD[1], "c2": AWKWARD[0]})
    rows.rename(columns={"size": "<b>size"}).to_csv(tmp_path / "a.csv", index=False)
    run("evaluate", "a.csv", "-m", "c45", "-m", "logistic", "--report", "out.html")
    text = (tmp_path / "out.html").read_text()
    page = Page(text)
    assert list(page.pictures) == [
        "ROC",
        "Precision and recall",
        "Lift",
        "Calibration",
        "Cost by cut-off",
        "c45",
    ]
    assert not page.tags & {"script", "b", "a", "link"}
    assert not re.search("https?:", text)
    assert all(label in page.text for label in AWKWARD)
    assert AWKWARD[1] in page.pictures["ROC"]
    assert "pukeko evaluate a.csv -m c45 -m logistic" in page.text


def test_an_experiments_page_has_the_rank_diagram(tmp_path):
    result = pukeko.experiment(
        ["sample:iris", "sample:credit"], {"a<b": "zero_r", "tree": "c45"}, "cv(folds=2)"
    )
    pukeko.report(result, tmp_path / "out.html")
    assert (
        "a<b" in Page((tmp_path / "out.html").read_text()).pictures["Critical-difference diagram"]
    )
