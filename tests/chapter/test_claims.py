import numpy as np
import pytest

from paradigmlib import chapter
from paradigmlib.chapter import ChapterRun, claim, finding, plus_minus
from paradigmlib.profiles import get_profile


@pytest.fixture
def shown(monkeypatch):
    published = []
    monkeypatch.setattr(chapter, "publish_display_data", lambda *output: published.append(output))
    monkeypatch.setattr(chapter, "_run", ChapterRun(get_profile("laptop"), "real"))
    return published


@pytest.mark.parametrize("holds", [True, np.float64(1) > 0, lambda: True])
def test_a_supported_claim_shows_nothing(shown, holds):
    claim("all is well", holds)
    assert not shown


@pytest.mark.parametrize("holds", [False, np.float64("nan") > 0, lambda: {}["father"] > 0])
def test_an_unsupported_claim_is_noted_and_raises_nothing(shown, holds):
    claim("a < b", holds)
    ((data, metadata),) = shown
    assert "a &lt; b" in data["text/markdown"]
    assert metadata["paradigmlib"] == {"unsupported": "a < b"}


@pytest.mark.parametrize(
    ("profile", "source", "tested", "noticed"),
    [
        ("quick", "sample", ["any"], False),
        ("quick", "real", ["any", "real"], False),
        ("laptop", "real", ["any", "real", "laptop"], True),
        ("gpu", "real", ["any", "real"], True),
    ],
)
def test_where_a_claim_is_meant_to_hold(shown, monkeypatch, profile, source, tested, noticed):
    monkeypatch.setattr(chapter, "_run", ChapterRun(get_profile(profile), source))
    for place in ("any", "real", "laptop"):
        claim(place, False, on=place)
    assert [metadata["paradigmlib"]["unsupported"] for _, metadata in shown] == tested
    assert {bool(data["text/markdown"]) for data, _ in shown} == {noticed}


@pytest.mark.parametrize("holds", [[False], (x > 1 for x in [0]), 0.3, lambda: "no"])
def test_a_claim_that_could_not_fail_is_refused(holds):
    with pytest.raises(TypeError, match="True or False"):
        claim("all is well", holds)


@pytest.mark.parametrize(
    ("value", "error", "options", "text"),
    [
        (0.3214, 0.012, {}, "0.32 ± 0.01"),
        (0.3214, 0.0097, {}, "0.32 ± 0.01"),
        (15_081, 156, {}, "15,100 ± 200"),
        (-0.001, 0.02, {}, "0.00 ± 0.02"),
        (0.3, np.float32(0.02), {"signed": True}, "+0.30 ± 0.02"),
        (0.7991, 0.023, {"percent": True}, "80 ± 2%"),
        (0.32149, np.nan, {}, "0.321"),
        (15_081.0, 0, {}, "15,100"),
        (np.nan, np.nan, {}, "nan"),
    ],
)
def test_the_error_sets_the_digits(value, error, options, text):
    assert plus_minus(value, error, **options) == text


def test_a_known_result_names_its_source(shown):
    with pytest.raises(ValueError, match="needs its source"):
        finding("claim", "2", "known result")
    finding("claim", "2", "known result", where="Mickus, Table 1", source="Shannon (1948)")
    assert "*Source:* Shannon (1948)" in shown[0][0]["text/markdown"]
