"""Every cosmic-ray mutant of the core and the bound arithmetic, against proofs_checks alone.

Fails unless 95% are killed and each survivor is explained in equivalent.toml. Name modules to run only those.
"""

import argparse
import ast
import multiprocessing
import os
import re
import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from tests.mutation.trial import CRASHED, PACKAGE, ROOT, snapshot, trial

SETTINGS = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
CHECKS = tomllib.loads(Path(__file__).with_name("targets.toml").read_text(encoding="utf-8"))


def behaviour(source):
    """The syntax tree without type annotations, whose mutants would be killed for no merit."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if getattr(node, field, None):
                setattr(node, field, ast.Constant(None))
    return ast.dump(tree)


def mutants(path):
    """Yield each distinct mutant's source, and its changed line."""
    source = path.read_text(encoding="utf-8")
    seen, nodes = {behaviour(source)}, list(ast_nodes(get_ast(source)))
    for kind in map(get_operator, operator_names()):
        if kind.arguments():
            continue
        for occurrence in range(sum(len(list(kind().mutation_positions(node))) for node in nodes)):
            mutant = mutate_code(source, kind(), occurrence)
            try:
                key = behaviour(mutant)
            except SyntaxError:
                continue
            if key not in seen:
                seen.add(key)
                old, new = next(
                    p for p in zip(source.split("\n"), mutant.split("\n"), strict=False) if p[0] != p[1]
                )
                removed = mutant.count("\n") < source.count("\n")
                yield mutant, f"without {old.strip()} above {new.strip()}" if removed else new.strip()


def survivors_of(copy, module):
    """The number of mutants, and the lines of those that survive."""
    files = [f"proofs_checks/{name}" for name in CHECKS[module]]
    original = (copy / PACKAGE / module).read_text(encoding="utf-8")
    start = os.times().children_user
    if failure := trial(copy, module, original, files):
        raise RuntimeError(f"the checks of {module} fail with no mutation: {failure}")
    seconds = round(3 + 3 * (os.times().children_user - start))
    killers, latest, survivors, total = Counter(), [], [], 0
    for source, line in mutants(copy / PACKAGE / module):
        total += 1
        likely = list(dict.fromkeys([*latest, *(check for check, _ in killers.most_common(6))]))
        killer = likely and trial(copy, module, source, likely, seconds=seconds)
        killer = killer or trial(copy, module, source, files, seconds=seconds)
        if not killer:
            survivors.append(line)
            print(f"survived in {module}: {line}", flush=True)
        elif "::" in killer:
            killer = killer.removeprefix(CRASHED)
            killers[killer] += 1
            latest = [killer]
    print(f"{module}: {total - len(survivors)} of {total} killed", flush=True)
    return total, survivors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=list(CHECKS))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    core = {f"core/{path.name}" for path in (ROOT / PACKAGE / "core").glob("[a-z]*.py")}
    if left_out := sorted(core - CHECKS.keys()):
        sys.exit(f"targets.toml leaves out a part of the core: {', '.join(left_out)}")
    with snapshot() as copy, ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        results = dict(
            zip(options.modules, pool.map(partial(survivors_of, copy), options.modules), strict=True)
        )
    general = [re.compile(entry["pattern"]) for entry in SETTINGS["anywhere"]]
    explained = {(entry["module"], line) for entry in SETTINGS["equivalent"] for line in entry["lines"]}
    survivors = [(module, line) for module, (_, lines) in results.items() for line in lines]
    unexplained = [s for s in survivors if s not in explained and not any(p.search(s[1]) for p in general)]
    total = sum(count for count, _ in results.values())
    for module, line in unexplained:
        print(f"UNEXPLAINED in {module}: {line}")
    print(f"{total - len(survivors)} of {total} mutants killed ({1 - len(survivors) / total:.1%})")
    sys.exit(1 if unexplained or len(survivors) > 0.05 * total else 0)


if __name__ == "__main__":
    main()
