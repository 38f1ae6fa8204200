"""sympy statements as embedded SVG, which needs no script, no network and no font on the reader's machine."""

import base64
import io
import re
from html import escape

import sympy
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import math_to_image
from sympy.printing.latex import LatexPrinter

NAMES = {"errors": "m", "log_inv_delta": "L", "n_test": "n'", "gap": "G", "rank": "r", "alternatives": "l"}
NAMES |= {"untouched_rows": "u", "untouched_errors": "e", "restarts": "s"}
NAMES |= {"q_typical": r"q_{\text{typical}}", "{x in z : x not in S}": r"\{x \in z : x \notin S\}"}
FONT = FontProperties(size=15, math_fontfamily="cm")


class Printer(LatexPrinter):
    """The part of LaTeX that matplotlib sets, which has no cases environment."""

    def _print_Piecewise(self, cases):
        *guarded, (otherwise, _) = cases.args
        parts = [
            rf"{self._print(value)} \text{{ if }} {self._print(condition)}" for value, condition in guarded
        ]
        return rf"\left[{', '.join(parts)} \text{{, else }} {self._print(otherwise)}\right]"


def rendered(statement):
    """One line for each part of a conjunction or a tuple."""
    parts = statement.args if isinstance(statement, sympy.And | sympy.Tuple) else [statement]
    printer = Printer(
        {"symbol_names": {s: NAMES[s.name] for s in statement.atoms(sympy.Symbol) if s.name in NAMES}}
    )
    return "".join(image(printer.doprint(part).replace(r"\limits", "")) for part in parts)


def image(latex):
    latex = re.sub(
        r"\\left\(([\w ,]*)\\right\)", r"(\1)", latex
    )  # Or brackets would shrink to one small letter.
    svg = io.BytesIO()
    math_to_image(f"${latex}$", svg, prop=FONT, format="svg")
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return f'<div><img alt="{escape(latex)}" src="{address}"></div>'
