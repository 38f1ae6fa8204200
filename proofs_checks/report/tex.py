"""A term in the paper's notation, as TeX. What is not the paper's own is left to sympy's printer.

sympy keeps sums and products in an order of its own, and splits √(a/2) into √2·√a/2. This puts them back as one
would write them. It only regroups: nothing is simplified or evaluated.
"""

import re

import sympy
from sympy.printing.latex import LatexPrinter

from microchoice_theory import terms

SIGNS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "<": "<", ">": ">"}
CONNECTIVES = {
    sympy.And: r"\ \text{ and }\ ",
    sympy.Or: r"\ \text{ or }\ ",
    sympy.Implies: r"\ \Rightarrow\ ",
    sympy.Equivalent: r"\ \Leftrightarrow\ ",
}
OPERATORS = (terms.Binder, sympy.Sum, sympy.Product, sympy.Limit, sympy.Integral, sympy.Derivative)
"""Each reaches as far to its right as the product in which it stands."""
TALL = re.compile(r"\\(dfrac|frac|binom|sum|prod|bigcup|int|left)(?![a-z])|\\(sup|max|min|lim)_")


def tex(term):
    return Printer()._print(term)


def bracketed(text, left="(", right=")"):
    """Only round something tall do they grow, since a browser sets wide margins on those that can."""
    return rf"\left{left} {text}\right{right} " if TALL.search(text) else f"{left} {text}{right} "


class Printer(LatexPrinter):
    """``flat`` is for indices, exponents and arguments, where a fraction is written with a slash."""

    def __init__(self, *, flat=False):
        super().__init__()
        self.flat = flat

    def _print(self, term, **options):
        if isinstance(term, terms.Named):
            return term.tex
        if isinstance(term, terms.Average):
            return term.tex + bracketed(r"\ \mid\ ".join(map(self._print, term.args)))
        if isinstance(term, terms.Binder):
            return self._binder(term)
        if isinstance(term, sympy.Function) and hasattr(term, "tex"):
            return self._template(term)
        if isinstance(term, sympy.Symbol) and term in terms.TEX:
            return terms.TEX[term]
        if type(term) in CONNECTIVES:
            return CONNECTIVES[type(term)].join(map(self._clause, term.args))
        return super()._print(term, **options)

    def _clause(self, term):
        text = self._print(term)
        return bracketed(text, "[", "]") if isinstance(term, (*CONNECTIVES, terms.Binder)) else text

    def _template(self, term):
        def argument(place):
            part = term.args[int(place[1]) - 1]
            before, after = term.tex[: place.start()].rstrip("\\ "), term.tex[place.end() :].lstrip("\\ ")
            enclosed = before.endswith((*"({[|,;", "mid")) and after.startswith((*")}]|,;", "mid", "right"))
            text = FLAT._print(part)
            return f"{{{text if enclosed or _is_closed(part) else bracketed(text)}}}"

        text = re.sub(r"#(\d)", argument, term.tex)
        opening = re.fullmatch(r"([^()]*)\([^()]*(?<!right)\)", term.tex)
        if opening and TALL.search(text):
            start = len(re.sub(r"#(\d)", argument, opening[1]))
            return text[:start] + bracketed(text[start + 1 : -1])
        return text

    def _binder(self, term):
        body, variable, domain = term.args
        member = rf"{FLAT._print(variable)} \in {FLAT._print(domain)}"
        if isinstance(term, terms.Where):
            return bracketed(rf"{member} : {self._print(body)}", r"\{", r"\}")
        if isinstance(term, terms.Exists | terms.ForAll):
            return rf"{term.tex}\, {member} :\ {self._print(body)}"
        if isinstance(domain, terms.Where) and domain.args[1] == variable:
            if body == variable and isinstance(term, terms.MinOver | terms.MaxOver):
                return rf"{term.tex}\, {self._print(domain)}"
            member = (
                rf"{FLAT._print(variable)} \in {FLAT._print(domain.args[2])} :\ {FLAT._print(domain.args[0])}"
            )
        if isinstance(domain, terms.Span) and isinstance(term, terms.SumOver | terms.Union):
            return self._indexed(term.tex, body, [(variable, *domain.args)])
        return rf"{term.tex}_{{{member}}}\, {self._operand(body)}"

    def _indexed(self, sign, body, limits):
        ranges = (map(FLAT._print, limit) for limit in reversed(limits))
        return "".join(rf"{sign}_{{{i} = {a}}}^{{{b}}}\, " for i, a, b in ranges) + self._operand(body)

    def _operand(self, term):
        text = self._print(term)
        return bracketed(text) if term.is_Add or text.startswith("-") else text

    def _print_Sum(self, term):
        return self._indexed(r"\sum", term.function, term.limits)

    def _print_Product(self, term):
        return self._indexed(r"\prod", term.function, term.limits)

    def _print_Relational(self, term):
        return f"{self._print(term.lhs)} {SIGNS[term.rel_op]} {self._print(term.rhs)}"

    def _print_Not(self, term):
        return r"\text{not }" + bracketed(self._print(term.args[0]), "[", "]")

    def _print_log(self, term):
        (argument,) = term.args
        if argument.is_Atom or isinstance(argument, terms.Named):
            return rf"\log\, {self._print(argument)}"
        return r"\log" + bracketed((FLAT if _size(argument) <= 6 else self)._print(argument))

    def _print_ExpBase(self, term):
        (argument,) = term.args
        if _size(argument) <= 6:
            return f"e^{{{FLAT._print(argument)}}}"
        return r"\exp" + bracketed(self._print(argument))

    def _print_Rational(self, term):
        return str(term)

    def _print_Add(self, term):
        if _factors(term)[0] != 1:
            return self._print_Mul(term)
        first, *rest = map(self._print, sorted(term.args, key=_place_in_sum))
        return first + "".join(f" {text}" if text.startswith("-") else f" + {text}" for text in rest)

    def _print_Pow(self, term):
        base, exponent = term.args
        if exponent == sympy.S.Half:
            return rf"\sqrt{{{self._print(base)}}}"
        if exponent.is_Rational and exponent < 0:
            return self._print_Mul(term)
        text = self._print(base)
        return f"{{{text if _is_closed(base) else bracketed(text)}}}^{{{FLAT._print(exponent)}}}"

    def _print_Mul(self, term):
        number, factors = _factors(term)
        number, root, factors = _gather_roots(number, factors)
        above, below = _above_and_below(abs(number), factors)
        sign = "-" if number < 0 else ""
        last = [factor for factor in above if self._stands_after(factor, below)]
        pair = [(a, b) for a in above for b in below if _stem(a) == _stem(b)]
        if len(pair) == 1 and len(above) > 1 and not (self.flat or root):  # As in (t_{j+1}/t_j)·δ·q.
            ((upper, lower),) = pair
            above.remove(upper)
            below.remove(lower)
            return rf"{sign}{self._fraction([upper], [lower])}\,{self._fraction(above, below)}"
        above = [factor for factor in above if factor not in last]
        tail = [rf"\sqrt{{{self._fraction(*root)}}}"] if root else []
        tail += [self._product(last)] if last else []
        head = [self._fraction(above, below, followed=bool(tail))] if above or below or not tail else []
        return sign + r"\,".join(head + tail)

    def _stands_after(self, factor, below):
        """Whether a factor is too tall to stand on top of a fraction."""
        if not below or isinstance(factor, OPERATORS):
            return bool(below)
        text = self._print(factor)
        tall = r"\dfrac" in text or (factor.is_Add and r"\sqrt" in text)
        return tall and not self.flat and not TALL.search(self._product(below))

    def _fraction(self, above, below, *, followed=False):
        if not below:
            return self._product(above, followed=followed)
        halved = all(f.is_Integer for f in below) and all(map(_is_closed, above)) and not followed
        if not (self.flat or (halved and not TALL.search(self._product(above)))):
            upper, lower = (self._print(s[0]) if len(s) == 1 else self._product(s) for s in (above, below))
            return rf"\dfrac{{{upper}}}{{{lower}}}"
        lower = self._product(below)
        text = f"{self._product(above, followed=True)}/{bracketed(lower) if len(below) > 1 else lower}"
        return bracketed(text) if followed else text

    def _product(self, factors, *, followed=False):
        factors = sorted(factors, key=_place_in_product)
        texts = []
        for place, factor in enumerate(factors, 1):
            reaches = isinstance(factor, (*OPERATORS, sympy.log)) and (followed or place < len(factors))
            text = bracketed(self._print(factor)) if reaches else self._operand(factor)
            texts.append(rf"\cdot {text}" if texts and re.match(r"\{?\d", text) else text)
        return r"\,".join(texts) or "1"


FLAT = Printer(flat=True)


def _size(term):
    """How many parts of a term are shown."""
    return 1 if isinstance(term, terms.Named) else 1 + sum(map(_size, term.args))


def _stem(term):
    """The letter of an indexed quantity. Any other term is its own stem."""
    letter = re.fullmatch(r"(\w)_\{*[\w +]+\}*", FLAT._print(term))
    return letter[1] if letter else term


def _is_closed(term):
    """Whether it can take an exponent with no brackets."""
    if term.is_Number:
        return bool(term.is_Integer and term >= 0)
    if isinstance(term, terms.Named):
        return not re.search(r"[-+/]", re.sub(r"\{[^{}]*\}|\(.*\)", "", term.tex))
    return term.is_Atom or (term.is_Function and not isinstance(term, sympy.exp | sympy.log))


def _factors(term):
    """The rational coefficient and the other factors, with any product among them opened."""
    if term.is_Rational:
        return term, []
    if term.is_Add:  # sympy multiplies 4(n + n′) out.
        numbers, rests = zip(*(part.as_coeff_Mul(rational=True) for part in term.args), strict=True)
        if len(set(map(abs, numbers))) == 1 and (shared := abs(numbers[0])) != 1:
            signed = (rest if number > 0 else -rest for number, rest in zip(numbers, rests, strict=True))
            return shared, [sympy.Add(*signed, evaluate=False)]
    if not term.is_Mul:
        return sympy.S.One, [term]
    parts = [_factors(part) for part in term.args]
    return sympy.prod(number for number, _ in parts), [factor for _, found in parts for factor in found]


def _above_and_below(number, factors):
    above, below = ([sympy.Integer(k)] if k != 1 else [] for k in (number.p, number.q))
    for factor in factors:
        if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(
                factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)
            )
        else:
            above.append(factor)
    return above, below


def _gather_roots(number, factors):
    """Put a product's square roots under one sign. Returns the coefficient, the root's two sides, and the rest."""
    roots = [factor for factor in factors if factor.is_Pow and factor.exp in (sympy.S.Half, -sympy.S.Half)]
    if len(roots) < 2:
        return number, None, factors
    inner, inside = sympy.S.One, []
    for root in roots:
        if root.base.is_Integer and root.exp > 0:
            shared = sympy.gcd(root.base, number.q)
            number, inner = number * shared, inner * root.base / shared**2
        else:
            inside.append(root.base if root.exp > 0 else sympy.Pow(root.base, -1, evaluate=False))
    return number, _above_and_below(inner, inside), [factor for factor in factors if factor not in roots]


def _place_in_sum(term):
    """What is added comes before what is taken away: a square, then the short before the long, then 1 or 1/n′."""
    number, factors = _factors(term)
    constant = not _above_and_below(sympy.S.One, factors)[0]
    square = term.is_Pow and term.exp == 2
    text = FLAT._print(term)
    return bool(number < 0), constant, not square, len(re.findall(r"\\[a-zA-Z]+|[\w'+/-]", text)), text


def _place_in_product(factor):
    """As in 4(n + n′)B̄, μ(c)δ, √n·G, p^i(1 − p)^j and t·∏q."""
    text = FLAT._print(factor)
    if factor.is_Symbol and text.startswith(r"\delta"):
        return 5, text
    if factor.is_Pow and (factor.exp.is_Integer or factor.base.is_Symbol):
        return _place_in_product(factor.base)
    ranks = {sympy.Number: 0, sympy.Symbol: 1, sympy.Add: 3, terms.Named: 4, sympy.Pow: 6, sympy.exp: 6}
    ranks |= {sympy.binomial: 0, sympy.log: 7, OPERATORS: 8}
    return next((rank for kind, rank in ranks.items() if isinstance(factor, kind)), 2), text
