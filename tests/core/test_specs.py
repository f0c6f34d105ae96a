import pytest

import pukeko
from pukeko.core.spec import Call, Chain, parse


@pytest.mark.parametrize(
    "text",
    [
        "c45",
        "a | b(k=5) | c",
        'a(base=b(base=c(x=0.1), n=25), bases=[d, e | f], t=(1,), m={"x": {"y": -2}}, z=None)',
        'a(label="O\'Brien \\"é\\"")',
    ],
)
def test_a_spec_is_written_as_it_was_read(text):
    assert str(parse(text)) == text


def test_chains_flatten_and_may_run_over_lines():
    assert parse("(a | b)\n| c") == Chain((Call("a"), Call("b"), Call("c")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("c45(", "never closed"),
        ("c45(0.1)", "by name"),
        ("__import__('os').system('true')", "cannot hold"),
        ("c45(confidence=1+1)", "cannot hold"),
        ("c45(confidence=1e999)", "cannot hold"),
        ("a(b=" * 60 + "1" + ")" * 60, "deeper than the limit"),
        ("c54", "Did you mean 'c45'"),
        ("c45(confidnce=0.1)", "Did you mean 'confidence'"),
        ("c45(confidence=2)", "above 0 and at most 0.5, not 2"),
        ("c45(prune=1)", "True or False"),
        ("c45(max_depth=1.5)", "whole number"),
        ("cv(shuffle=wkea)", "Did you mean 'weka'"),
        ("c45 | zero_r", "cannot stand there"),
    ],
)
def test_a_bad_spec_names_its_cause(text, cause):
    with pytest.raises(pukeko.SpecError, match=cause):
        pukeko.build(text)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("J48( confidence=.1, prune=True )", "c45(confidence=0.1)"),
        ("cv(shuffle=weka)", 'cv(shuffle="weka")'),
    ],
)
def test_a_component_gives_its_spec_back(text, canonical):
    assert str(pukeko.build(text)) == canonical
