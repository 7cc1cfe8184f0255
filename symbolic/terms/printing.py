"""Terms as plain text."""

from symbolic.terms.tree import App, Bound, Call, Lam, Num, Term, Var, opened

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_SIGNS |= {"eq": "==", "ne": "!=", "and": "and", "or": "or", "implies": "->"}


def plain(term: Term) -> str:
    match term:
        case Num(value):
            return str(value)
        case Var(name):
            return name
        case Bound(index):
            return f"#{index}"
        case Lam():
            variable, body = opened(term)
            return f"{variable.name}: {plain(body)}"
        case Call(callee, argument):
            return f"{plain(callee)}({plain(argument)})"
        case App(op, args) if op.notation is not None:
            text = op.notation.plain
            for position, argument in enumerate(args):
                if f"#{position}" in text:
                    text = text.replace(f"#{position}", plain(argument))
            return text
        case App(op, args) if op.name in _SIGNS:
            return f"({plain(args[0])} {_SIGNS[op.name]} {plain(args[1])})"
    assert isinstance(term, App)
    return f"{term.op.name}({', '.join(map(plain, term.args))})"
