"""The signature's formula, set out for a reader and for a spreadsheet."""

import ast
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fsrank.analysis.study import Analysis
from fsrank.model_selection.numeric_assessment import RiskScale
from fsrank.models.signature_formula import reference
from fsrank.report.labels import full_name, symbols_of
from fsrank.report.page import Table


def formula_section(analysis: Analysis) -> dict[str, Any]:
    signature, formula = analysis.model.predictor(signature=True), analysis.formula
    assert formula is not None
    scores = formula if isinstance(formula, dict) else {str(analysis.positive): formula}
    divisor, features = reference(signature.omics.terms, signature.features), signature.features
    symbols, fills = symbols_of(analysis.problem), signature.omics.terms.fills
    inputs = [
        (full_name(name, symbols), _cell(number), repr(float(fill)))
        for number, (name, fill) in enumerate(zip(features, fills, strict=True))
    ]
    found: dict[str, Any] = {
        "has_limits": bool(np.isfinite(signature.omics.terms.highs).any()),
        "readable": readable(scores, divisor),
        "spreadsheet": {name: for_spreadsheet(text, features) for name, text in scores.items()},
        "inputs": Table(("Feature", "Spreadsheet cell", "Value that fills a gap"), inputs),
    }
    if isinstance(scale := signature.scale, RiskScale):
        found["baseline"] = scale.baseline.survival(np.zeros(1), analysis.target.times)[0, -1]
    if scale is not None:
        return found | {"scale": scale}
    cutoff = signature.cutoff or 1 / len(analysis.model.classes)
    share = analysis.target.prevalence
    return found | {
        "cutoff": cutoff,
        "score_cutoff": _log_odds(cutoff),
        "prevalence_shift": share and _log_odds(share),
    }


def readable(scores: dict[str, str], divisor: str) -> str:
    """Python statements, with a line for each term. What every term repeats is named once."""
    lines = [f"reference = {divisor}"] * bool(divisor) + ["score = {}"] * (len(scores) > 1)
    for name, expression in scores.items():
        node, terms = ast.parse(expression, mode="eval").body, []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            sign = "+" if isinstance(node.op, ast.Add) else "-"
            terms.append(f"{sign} {ast.get_source_segment(expression, node.right)}")
            node = node.left
        terms = [ast.unparse(node), *reversed(terms)]
        lines.append(f"score[{name!r}] = (" if len(scores) > 1 else "score = (")
        lines += [f"  {term.replace(divisor, 'reference') if divisor else term}" for term in terms]
        lines.append(")")
    return "\n".join(lines)


def for_spreadsheet(expression: str, features: Sequence[str]) -> str:
    """It reads the features from row 2, from column B on. No name gets into it."""
    tree = _ToCells(features).visit(ast.parse(expression, mode="eval"))
    return "=" + ast.unparse(tree).replace(" ", "").upper()


class _ToCells(ast.NodeTransformer):
    def __init__(self, features: Sequence[str]) -> None:
        self.features = list(features)

    def visit_Subscript(self, node: ast.Subscript) -> ast.Name:
        return ast.Name(_cell(self.features.index(ast.literal_eval(node.slice))))

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if ast.unparse(node.func) == "log2":
            return ast.Call(ast.Name("log"), [*node.args, ast.Constant(2)], [])
        return node


def _cell(number: int) -> str:
    letters, column = "", number + 2
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}2"


def _log_odds(share: float) -> float:
    share = min(max(share, 1e-300), 1 - 1e-16)
    return math.log(share / (1 - share))
