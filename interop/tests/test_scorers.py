import json

import pytest

import scorers_golden


def test_golden_file_is_what_the_reference_tools_score():
    committed = json.loads(scorers_golden.GOLDEN.read_text(encoding="utf-8"))
    for saved, fresh in zip(committed, scorers_golden.golden(), strict=True):
        assert saved["pairs"] == fresh["pairs"]
        assert saved["scores"] == pytest.approx(fresh["scores"], abs=1e-8)
