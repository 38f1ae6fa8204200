"""A screening test's results, with a second model, regions and patients."""

import numpy as np
import pandas as pd

import microchoice as mc

COSTS = {("ill", "well"): 20, ("well", "ill"): 1}
SAID = ("--label", "truth", "--predictions", "said")


def screening(rows=2000, seed=0):
    random = np.random.default_rng(seed)
    is_ill = random.random(rows) < 0.2
    score = (2.5 * is_ill + random.normal(size=rows)).round(4)
    columns = {
        "truth": np.where(is_ill, "ill", "well"),
        "said": np.where(score > 1.4, "ill", "well"),
        "old": np.where(score + random.normal(size=rows) > 1.4, "ill", "well"),
        "score": score,
        "region": random.choice(["north", "south", "NA", "isle"], rows, p=[0.5, 0.3, 0.195, 0.005]),
        "unit": random.integers(rows // 8, size=rows),
    }
    return pd.DataFrame(columns)


def saved(frame, folder, name="rows.csv", **how):
    frame.to_csv(folder / name, index=False, **how)
    return folder / name


def certified(cli, *arguments):
    result = cli("certify", *arguments, "--json")
    assert result.status == 0, result.err
    return mc.Certificate.from_json(result.out)


def refusal(cli, *arguments):
    result = cli("certify", *arguments)
    assert (result.status, result.out) == (2, "")
    return result.err


def verifies(cli, certificate, file, *flags):
    (stored := file.with_name("cert.json")).write_text(certificate.to_json())
    return cli("verify", stored, file, *flags).status == 0


def of(certificate, quantity):
    return [each for each in certificate.guarantees[1:] if each.quantity == quantity]
