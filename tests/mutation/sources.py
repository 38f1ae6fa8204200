"""Mutants of the source behind the statements: their helpers, their assumptions and the printer.

A changed helper changes every statement that uses it at once, which `statements.py` never does. Each mutant takes
a run of the checks, so a random sample is tried. The run fails unless 90% of each kind are killed.
"""

import argparse
import ast
import importlib.util
import random
import sys
from collections import Counter
from pathlib import Path

from tests.mutation.trial import CRASHED, THEORY, snapshot, trial

PRINTER = [Path("proofs_checks/report/tex.py"), Path("proofs_checks/report/formulas.py"), THEORY / "terms.py"]
MISPRINTS = {
    **{
        r"\sup": r"\inf",
        r"\max": r"\min",
        r"\min": r"\max",
        r"\sum": r"\prod",
        r"\prod": r"\sum",
        r"\log": r"\exp",
    },
    **{
        r"\leq": "<",
        r"\geq": r"\leq",
        r"\neq": "=",
        r"\exists": r"\forall",
        r"\forall": r"\exists",
        r"\mid": ",",
    },
    **{
        r"\Rightarrow": r"\Leftrightarrow",
        r"\sqrt": "",
        r"\bigcup": r"\bigcap",
        r"\in ": r"\notin ",
        " + ": " - ",
    },
    **{" and ": " or ", " or ": " and ", "not ": "", "for all": "for some", "then": "and", "IID": "z"},
}
DECLARATIONS = {"nonnegative": "positive", "positive": "nonnegative", "integer": "real"}
OF_THE_CODE = [
    "--ignore=proofs_checks/code",
    "--ignore=proofs_checks/whole_path",
    "--ignore-glob=*/test_ledgers.py",
]
WORDING = "proofs_checks/test_wording.py"


def _helpers(tree):
    """The arithmetic of the terms at the top of a module, and of the functions that build terms."""
    for top in tree.body:
        builds_a_term = isinstance(top, ast.FunctionDef) and ast.unparse(top.returns) in (
            "Expr",
            "Or",
            "Basic",
        )
        if builds_a_term or (isinstance(top, ast.Assign) and ast.unparse(top.targets[0]) != "ENTRIES"):
            for node in ast.walk(top):
                if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.BitOr):
                    kept = [side for side in (node.left, node.right) if not isinstance(side, ast.Constant)]
                    yield from ((node, f"({ast.unparse(side)})") for side in kept)
                    if kept:
                        yield node, f"__import__('sympy').Min({ast.unparse(node)}, 1000)"


def _assumptions(tree):
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        for word in call.keywords:
            if word.arg in DECLARATIONS:
                yield word, f"{DECLARATIONS[word.arg]}=True"
            elif (
                word.arg == "assumptions"
                and isinstance(word.value, ast.Tuple)
                and "Formula" not in ast.unparse(call.func)
            ):
                for dropped in word.value.elts:
                    yield (
                        word.value,
                        ast.unparse(ast.Tuple([each for each in word.value.elts if each is not dropped])),
                    )


def _misprints(tree, source):
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    pieces = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    for node in ast.walk(tree):
        is_text = (
            isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in pieces | docstrings
        )
        if is_text or isinstance(node, ast.JoinedStr):
            text = ast.get_source_segment(source, node) or ""
            yield from (
                (node, text.replace(old, new, 1))
                for old, new in MISPRINTS.items()
                if old in text and "|" not in text
            )


def _spliced(source, node, new):
    lines = source.encode().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before.decode() + new + after.decode()


def mutants(root):
    """By kind: the file, a label, and the changed source."""
    found = {"helpers": [], "assumptions": [], "printer": []}
    stating = sorted(
        file.relative_to(root)
        for part in ("paper", "extensions")
        for file in (root / THEORY / part).glob("*.py")
    )
    for file in [*stating, THEORY / "notation.py", *PRINTER]:
        tree = ast.parse(source := (root / file).read_text(encoding="utf-8"))
        kinds = {"helpers": _helpers(tree), "assumptions": _assumptions(tree)}
        for kind, changes in ({"printer": _misprints(tree, source)} if file in PRINTER else kinds).items():
            for node, new in changes:
                label = f"{file.name}:{node.lineno}: {ast.unparse(node)[:60]} made {new[:60]}"
                found[kind].append((file, label, _spliced(source, node, new)))
    return found


def _selections(file):
    """The checks likeliest to fail come first. The record of the wording judges nothing, and so comes last."""
    if file in PRINTER:
        return [["proofs_checks/test_as_shown.py"]]
    module = importlib.import_module(".".join(file.relative_to(THEORY.parent).with_suffix("").parts))
    own = " or ".join(entry.id for entry in getattr(module, "ENTRIES", ())) or "lemma_1"
    rest = ["proofs_checks", f"--ignore={WORDING}", *OF_THE_CODE]
    return [["proofs_checks/test_no_caps.py"], [*rest, "-k", own], [*rest, "-k", f"not ({own})"], [WORDING]]


def killer(copy, file, source, selections):
    original, unchanged = (
        (copy / file).read_text(encoding="utf-8"),
        (copy / THEORY / "__init__.py").read_text("utf-8"),
    )
    try:
        (copy / file).write_text(source, encoding="utf-8")
        Path(importlib.util.cache_from_source(copy / file)).unlink(missing_ok=True)
        verdicts = (
            trial(copy, "__init__.py", unchanged, each, seconds=600, package=THEORY) for each in selections
        )
        return next(filter(None, verdicts), None)
    finally:
        (copy / file).write_text(original, encoding="utf-8")
        Path(importlib.util.cache_from_source(copy / file)).unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["printer", "helpers", "assumptions"])
    parser.add_argument("--sample", type=int, default=30, help="how many of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options, is_short = parser.parse_args(), False
    with snapshot() as copy:
        every, control = mutants(copy), THEORY / "notation.py"
        if failure := killer(
            copy, control, (copy / control).read_text("utf-8"), [["proofs_checks", *OF_THE_CODE]]
        ):
            sys.exit(f"The checks fail with no change: {failure}")
        for kind in options.kinds:
            fates, some = (
                Counter(),
                random.Random(options.seed).sample(every[kind], min(options.sample, len(every[kind]))),
            )
            for file, label, source in some:
                selections = _selections(file)
                if kind == "assumptions":  # Only a tie reads them.
                    selections = [["proofs_checks/coq/test_theorems.py"], [WORDING]]
                check = killer(copy, file, source, selections)
                fates[fate := _fate(check)] += 1
                print(f"{fate}: {label} ({check})", flush=True)
            print(
                f"Of {len(every[kind])} mutants of the {kind}, {len(some)} were tried: {dict(fates)}",
                flush=True,
            )
            is_short |= fates["survived"] > 0.1 * len(some)
    sys.exit(is_short)


def _fate(check):
    if check is None or check == "timeout":
        return "survived"
    if check == "import" or check.startswith(CRASHED):
        return "crashed"
    return "reworded" if check.startswith(WORDING) else "refuted"


if __name__ == "__main__":
    main()
