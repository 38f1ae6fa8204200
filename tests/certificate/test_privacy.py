"""A certificate is handed over, so it holds only what its classifier uses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import microchoice as mc
from microchoice.certificate.checksum import with_checksum

rng = np.random.default_rng(0)
ROWS = 600
CUSTOMERS = pd.DataFrame(
    {
        "contact": [f"person{i}@example.com" for i in rng.integers(400, size=ROWS)],
        "plan": rng.choice(["free", "gold", "iron", "team"], ROWS),
        "spend": rng.normal(size=ROWS).round(3),
    }
)
LEFT = (CUSTOMERS["spend"] > 0) & (CUSTOMERS["plan"] != "iron")


@pytest.mark.parametrize("method", ["binned", "continuous"])
def test_a_tree_keeps_only_the_level_that_it_asks_for(method, cli, tmp_path):
    CUSTOMERS.assign(left=LEFT).to_csv(data := tmp_path / "d.csv", index=False)
    files = [tmp_path / name for name in ("c.json", "c.svg", "c.html")]
    issued = cli(
        "certify",
        data,
        "--model",
        "tree",
        "--method",
        method,
        "--seed",
        0,
        "--out",
        files[0],
        "--plot",
        files[1],
    )
    cli("show", files[0], "--html", files[2], "--steps")
    assert not any(word in file.read_text() for file in files for word in ("example.com", "gold"))
    certificate = mc.Certificate.from_json(files[0].read_bytes())
    assert certificate.columns.levels == {"contact": (), "plan": ("iron",)}
    assert "Data it holds   1 value of text columns" in issued.out
    assert cli("verify", files[0], data).status == 0
    assert (certificate.predict(CUSTOMERS) != LEFT).mean() < 0.03


@pytest.mark.parametrize("steps", [0, 1, 7])
@pytest.mark.parametrize("scale", [False, True])
def test_a_perceptron_keeps_only_levels_with_a_weight_and_predicts_as_it_was_counted(steps, scale):
    c = mc.certify_perceptron(CUSTOMERS, LEFT, max_steps=steps, keep="last", scale=scale, seed=0)
    assert all(c.weights[:-1])
    assert all(weight or not fill for weight, fill in zip(c.weights, c.fill, strict=True))
    assert scale or len(c.columns.levels["contact"]) <= steps
    assert ("the weights are one training row" in c.summary()) == (steps == 1)
    assert mc.verify(mc.Certificate.from_json(c.to_json()), CUSTOMERS, LEFT)
    assert (c.predict(CUSTOMERS) != LEFT).sum() <= c.train_errors + ROWS - c.n


def test_a_classifier_that_uses_no_column_still_predicts():
    c = mc.certify_tree(CUSTOMERS[["contact"]], LEFT, seed=0)
    assert (c.columns.width, set(c.predict(CUSTOMERS[:9]))) == (0, {False})
    assert mc.verify(c, CUSTOMERS[["contact"]], LEFT)


def test_a_level_cannot_be_swapped_or_left_out():
    tree = mc.certify_tree(CUSTOMERS, LEFT, seed=0)
    for level in ("gold", "lead"):
        columns = replace(tree.columns, levels={"contact": (), "plan": (level,)})
        assert not mc.verify(with_checksum(replace(tree, columns=columns)), CUSTOMERS, LEFT)
    c = mc.certify_perceptron(CUSTOMERS[["plan"]], LEFT, max_steps=1, keep="last", scale=False, seed=0)
    bare = replace(
        c, columns=replace(c.columns, levels={"plan": ()}, unused_levels={"plan": 4}), weights=(), fill=()
    )
    assert "has a weight" in mc.verify(with_checksum(bare), CUSTOMERS[["plan"]], LEFT).mismatch


@pytest.mark.parametrize(("twin", "used"), [("NA", None), (" EU", "EU")])
def test_a_declared_level_is_not_later_read_as_one_that_is_used(twin, used, cli, tmp_path):
    regions = np.array([twin, used, "AS", "AF"], dtype=object)[rng.integers(4, size=ROWS)]
    pd.DataFrame({"region": regions, "y": regions == used}).to_parquet(tmp_path / "d.parquet")
    cli("certify", tmp_path / "d.parquet", "--model", "tree", "--seed", 0, "--out", tmp_path / "c.json")
    (tmp_path / "new.csv").write_text(f"region,other\n{twin},1\n{used or ''},1\n")
    assert cli("predict", tmp_path / "c.json", tmp_path / "new.csv").out.split() == [
        "prediction",
        "False",
        "True",
    ]


def test_predictions_that_are_no_class_are_not_stored(cli, tmp_path):
    said = ["yes", "no", "call 555 0100"] * 20
    pd.DataFrame({"truth": ["yes", "no", "no"] * 20, "said": said}).to_csv(tmp_path / "d.csv", index=False)
    result = cli("certify", tmp_path / "d.csv", "--predictions", "said", "--text", "said", "--json")
    assert "1 value that no row has as its label" in result.out
    assert "555 0100" not in result.out


def test_an_unseen_level_is_still_noticed_where_that_is_possible():
    tree = mc.certify_tree(CUSTOMERS[["plan", "spend"]], LEFT, seed=0)
    for plans in (["Iron"], ["free", "gold", "team", "lead"]):
        with pytest.warns(mc.DataWarning, match=plans[-1]):
            tree.predict(pd.DataFrame({"plan": plans, "spend": 1.0}))
