"""The audit as one offline page. The templates show the graph first, and then one claim at a time."""

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pygments
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, String, Text

from microchoice_theory.claim import Evidence
from proofs_checks.coq.statements import statements, texts
from proofs_checks.report import formulas, given_formulas, glossary, graph
from proofs_checks.report.links import linked_source
from proofs_checks.report.outcomes import NEED_COQ
from proofs_checks.report.sources import opening
from proofs_checks.report.table import CAVEAT, HEADINGS, tally

SUBSCRIPT = re.compile(r"(?<![A-Za-z_/`])([^\W\d_][\u0304′]?)_(\{[^{}]*\}|[^\W_]+\u0304?(?!\w))")
NAMES = ("PUB", "PUBs", "IID", "WOR", "KL", "Lemma", "Theorem", "Corollary", "Serfling", "Uhlmann", "Coq")
COLOURED = (Comment, Keyword, String)
"""To colour the other tokens too would make the page three times as large."""
CAPITALS = {name.lower(): name for name in NAMES}


def page(run, root):
    """``root`` is the folder from which pytest names the files of checks."""
    files, entries = texts("statements"), [finding.entry for finding in run.findings]
    checks = {check.node.partition("::")[0] for finding in run.findings for check in finding.checks.values()}
    rests_on = {finding.entry.id: finding.rests_on for finding in run.findings}
    return TEMPLATES.get_template("page.html").render(
        run=run,
        tally=tally(run),
        caveat=CAVEAT,
        kinds={kind: text for kind, text in HEADINGS.items() if any(each.kind == kind for each in entries)},
        drawing=lambda shown: graph.drawing(graph.arrows(rests_on, [finding.entry.id for finding in shown])),
        used_by=lambda entry: [other for other, used in rests_on.items() if entry.id in used],
        check_files={file: (root / file).read_text(encoding="utf-8") for file in sorted(checks)},
        code={link: code_behind(link) for entry in entries for link in entry.code},
        coq_files=files,
        coq_statements=statements(),
        coq_definitions=glossary.coq_definitions(files),
        colours=Markup(HtmlFormatter().get_style_defs(".highlight")),
    )


@dataclass(frozen=True)
class ShownTest:
    """One test, with all its parametrised cases."""

    cases: list

    @property
    def function(self):
        return self.cases[0].function

    @property
    def title(self):
        words = self.function.split("::")[1].split("_")[1:]
        title = re.sub(r"\bg (WOR|IID)", r"G_\1", " ".join(CAPITALS.get(word, word) for word in words))
        return title[:1].upper() + title[1:]

    @property
    def anchor(self):
        return f"{self.function.partition('::')[0]}:{self.function.rpartition('::')[2]}"

    def having(self, outcome):
        return [case for case in self.cases if case.outcome == outcome]

    @property
    def outcome(self):
        return next(filter(self.having, ("failed", "passed")), "skipped")

    @property
    def grades(self):
        return [grade for grade in Evidence if any(grade in case.grades for case in self.cases)]

    @property
    def shown_grades(self):
        return [grade.value for grade in self.grades if self.having("passed") or grade not in NEED_COQ]

    def has_read(self, field):
        return any(field in case.read for case in self.cases)


def tests_of(finding):
    """The strongest first, whatever the order in which they ran."""
    cases = defaultdict(list)
    for check in finding.checks.values():
        cases[check.function].append(check)
    tests = map(ShownTest, cases.values())
    return sorted(tests, key=lambda test: (list(Evidence).index(test.grades[0]), test.function))


@cache
def code_behind(link):
    """Its arithmetic and its whole source, or None if it is gone."""
    try:
        return opening(link), textwrap.dedent(linked_source(link))
    except (ImportError, AttributeError):
        return None


@cache
def coloured(source, language="python", file=""):
    """With a ``file``, the first definition of a name in it can be linked to as ``file:name``."""
    tokens = get_lexer_by_name(language, stripnl=False).get_tokens(source)
    plainer = ((next((kind for kind in COLOURED if token in kind), Text), text) for token, text in tokens)
    lines = [Markup(line) for line in pygments.format(plainer, HtmlFormatter(nowrap=True)).split("\n")]
    definitions = [
        (found[1], place)
        for place, line in enumerate(source.split("\n"))
        if (found := glossary.DEFINITION.match(line))
    ]
    for name, place in dict(reversed(definitions)).items() if file else ():
        lines[place] = Markup('<span id="{}:{}">{}</span>').format(file, name, lines[place])
    return Markup('<pre class="highlight">{}</pre>').format(Markup("\n").join(lines))


def prose(text):
    """With G_WOR and t_{j+1} set as subscripts."""
    return Markup(SUBSCRIPT.sub(lambda found: f"{found[1]}<sub>{found[2].strip('{}')}</sub>", escape(text)))


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"coloured": coloured, "prose": prose, "mathml": formulas.mathml}
TEMPLATES.globals |= {
    "Evidence": Evidence,
    "formulas": formulas,
    "given_formulas": given_formulas,
    "glossary": glossary,
    "tests_of": tests_of,
}
