"""Every output names the PUB that was used, and ``check-pub --plot`` draws it."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import beta

import microchoice as mc
from microchoice.battery import checks as battery
from microchoice.battery.figure import pub_figure
from tests.samples import csv_text, two_clouds

X, y = two_clouds()
SOURCE = r"""
from pathlib import Path

import microchoice as mc

Path("ran").touch()


class Ghost(mc.WithoutReplacementPub):
    name = "$\\x$ <b>\x1b[2J"

    def gap(self, **case):
        return mc.get_pub("serfling").gap(**case)
"""
SPEC, NAME, SPELLED = "theirs.py:Ghost", "$\\x$ <b>\x1b[2J", r"$\x$ <b>\x1b[2J"
QUICK = ("--seed", 0, "--max-steps", 5)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("theirs.py").write_text(SOURCE)
    Path("data.csv").write_text(csv_text(X, y))


def test_a_certificate_names_its_pub_and_verify_says_whether_it_ran_the_code(cli):
    named = f"with the PUB {SPELLED} (not built in)"
    assert named in cli("certify", "data.csv", *QUICK, "--pub", SPEC, "--out", "c.json").out
    Path("ran").unlink()
    assert named in cli("show", "c.json").out
    certificate = mc.Certificate.from_json(Path("c.json").read_text())
    assert f"outside PUB {SPELLED}," in certificate.plot().axes[0].get_title("left")

    alone = cli("verify", "c.json", "data.csv")
    assert (alone.status, Path("ran").exists()) == (0, False)
    assert f"{named}.\nThat PUB's values were held to the exact tail. None of its code was run." in alone.out
    helped = cli("verify", "c.json", "data.csv", "--pub", SPEC)
    assert (helped.status, Path("ran").exists()) == (0, True)
    assert "held to the exact tail, and to the code that --pub names." in helped.out

    Path("data.csv").write_text(csv_text(X + 1, y))
    refused = cli("verify", "c.json", "data.csv")
    assert (refused.status, named in refused.out, "were held" in refused.out) == (1, True, False)


def test_verify_names_a_built_in_pub_too(cli):
    cli("certify", "data.csv", *QUICK, "--pub", "serfling", "--out", "c.json")
    assert "with the PUB serfling.\n\n" in cli("verify", "c.json", "data.csv").out


@pytest.mark.parametrize(
    ("model", "users"), [("perceptron", ["paper", "exact", "Gat (2001)"]), ("tree", ["continuous"])]
)
def test_a_comparison_names_the_pub_of_each_row(model, users):
    comparison = mc.compare(X, y, model=model, pub=SPEC, max_steps=5, seed=0)
    entries = json.loads(comparison.to_json())["entries"]
    assert [e["title"] for e in entries if (e["pub"], e["pub_built_in"]) == (NAME, False)] == users
    assert comparison.summary().count(f"{SPELLED}  the PUB is not built in") == len(users)
    labels = [label.get_text() for label in comparison.plot("c.svg").axes[0].texts]
    assert [label for label in labels if SPELLED in label] == [f"{u}, outside PUB {SPELLED}" for u in users]
    assert f"{comparison['holdout'].title}, PUB binomial" in labels


def test_a_value_that_only_the_rival_takes_is_confirmed_too():
    class Learning(mc.WithoutReplacementPub):
        """Exact wherever method `paper` has asked, and too low elsewhere."""

        name, is_learning, known = "learning", True, frozenset()

        def gap(self, *, log_inv_delta, **counts):
            self.known |= {log_inv_delta} if self.is_learning else set()
            L = log_inv_delta if log_inv_delta in self.known else log_inv_delta / 2
            return mc.get_pub("hypergeometric").gap(log_inv_delta=L, **counts)

    pub = Learning()
    options = {"method": "paper", "pub": pub, "max_steps": 5, "seed": 0}
    mc.certify_perceptron(X, y, **options)
    pub.is_learning = False
    with pytest.raises(mc.InputError, match="'learning' is too low") as caught:
        mc.compare(X, y, **options)
    assert "gat_2001" in [frame.name for frame in caught.traceback]


class Patchy(mc.IidPub):
    """Twice Hoeffding's gap. But below 1,000 rows it raises, and above 10,000 its gap is 0."""

    name = "patchy"

    def gap(self, *, errors, n, log_inv_delta):
        if n < 1000:
            raise ValueError
        return math.sqrt(2 * log_inv_delta / n) if n <= 10_000 else 0.0


def curves(axes):
    return {line.get_label(): line.get_data() for line in axes.lines}


def test_the_picture_has_the_three_bounds_and_marks_where_the_pub_is_low_or_silent():
    figure = pub_figure(Patchy(), passed=False)
    assert "patchy, for IID sampling, is REFUSED" in figure.get_suptitle()
    by_size, by_rate, by_delta = map(curves, figure.axes)

    n, paper = by_size["the paper's: hoeffding"]
    assert paper == pytest.approx(0.05 + np.sqrt(math.log(20) / (2 * n)))
    assert list(by_size["no answer"][0]) == list(n[n < 1000])
    assert list(by_size["below the exact bound"][0]) == list(n[n > 10_000])

    rate, exact = by_rate["exact: binomial"]
    assert exact == pytest.approx(beta.ppf(0.95, 1000 * rate + 1, 1000 * (1 - rate)) - rate)
    delta, own = by_delta["PUB patchy"]
    assert own == pytest.approx(0.05 + np.sqrt(-2 * np.log(delta) / 1000))
    assert len(by_rate) == len(by_delta) == 3


@pytest.mark.parametrize(("passed", "verdict"), [(True, "passed the battery"), (False, "is REFUSED")])
def test_check_pub_draws_whatever_its_verdict(cli, monkeypatch, passed, verdict):
    report = battery.PubReport(NAME, {"level": battery.Check(passed, "")})
    monkeypatch.setattr(battery, "check_pub", lambda _: report)
    assert cli("check-pub", SPEC, "--plot", "p.svg").status == (0 if passed else 1)
    picture = Path("p.svg").read_text()
    parts = [verdict, "without-replacement", "exact: hypergeometric", "gat-wor", r"&lt;b&gt;\x1b[2J"]
    assert [part for part in parts if part not in picture] == []


@pytest.mark.parametrize(("file", "cause"), [("p.txt", "must end in .png"), ("absent/p.png", "absent")])
def test_a_picture_that_cannot_be_written_is_refused_before_the_pub_is_loaded(cli, file, cause):
    result = cli("check-pub", SPEC, "--plot", file)
    assert (result.status, result.out, Path("ran").exists()) == (2, "", False)
    assert cause in result.err
