"""Small changes to a function's source, each of which ought to make it wrong."""

import ast
from collections import Counter
from copy import copy
from itertools import combinations

FLIPS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "any": "all", "ceil": "floor"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()} | {"mean": "sum"}


def mutants(function_source, namespace):
    """Yields ("old -> new", function). A description that repeats ends in " #2", " #3", ..."""
    tree, seen = ast.parse(function_source), Counter()
    for description in _changes(tree.body[0]):
        seen[description] += 1
        scope = dict(namespace)
        exec(compile(ast.fix_missing_locations(tree), "<mutant>", "exec"), scope)
        number = f" #{seen[description]}" if seen[description] > 1 else ""
        yield description + number, scope[tree.body[0].name]


def _changes(function):
    """Makes each change in place, yields its description, and undoes it."""
    parameters = function.args.args
    counts = {p.arg for p in parameters if p.annotation and ast.unparse(p.annotation) == "int"}
    for a, b in combinations(parameters, 2):
        a.arg, b.arg = b.arg, a.arg
        yield f"swap {b.arg} and {a.arg}"
        a.arg, b.arg = b.arg, a.arg
    for statement in function.body:
        yield from _changes_in(statement, function, counts)


def _changes_in(node, parent, counts):
    # A lone name or number is described with what surrounds it.
    is_small = isinstance(node, ast.Name | ast.Constant) or _is_infinity(node)
    old = _first_line(parent if is_small else node)
    for variant in list(_variants(node, parent, counts)):
        undo = _replace(parent, node, variant)
        yield f"{old} -> {_first_line(parent if is_small else variant)}"
        undo()
    for child in list(ast.iter_child_nodes(node)):
        if child is not getattr(node, "annotation", None):
            yield from _changes_in(child, node, counts)


def _variants(node, parent, counts):
    match node:
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        case ast.Name(ctx=ast.Load()) if node.id in counts:
            yield from (ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub))
        case ast.Name() if node.id in OPPOSITES:
            yield _with(node, id=OPPOSITES[node.id])
        case ast.Attribute() if _is_infinity(node):
            yield from (ast.Constant(large) for large in (100.0, 999.0, 1e10))
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute() if node.attr in OPPOSITES:
            yield _with(node, attr=OPPOSITES[node.attr])
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[flip()]) for flip in FLIPS.get(type(op), []))
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (_with(node, op=flip()) for flip in FLIPS.get(type(node.op), []))
            if isinstance(node, ast.BinOp) and _order_matters(node, parent):
                yield _with(node, left=node.right, right=node.left)
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
                yield from (node.left, node.right)
        case ast.UnaryOp():
            yield node.operand
        case ast.If() | ast.IfExp():
            yield from (_with(node, test=ast.Constant(taken)) for taken in (True, False))
        case ast.comprehension(ifs=[_, *_]):
            yield _with(node, ifs=[])
        case ast.Call(args=[only]) if _name(node.func) in ("abs", "sqrt", "sorted"):
            yield only
        case ast.Call(args=[a, b]) if _name(node.func) not in OPPOSITES:
            yield _with(node, args=[b, a])
        case ast.Call(args=[a, b]):
            yield from (a, b)
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Subscript()]) | ast.Break():
            yield ast.Pass()


def _order_matters(node, parent):
    if isinstance(node.op, ast.Sub):
        return not (isinstance(parent, ast.Call) and _name(parent.func) in ("abs", "norm"))
    is_square = ast.unparse(node.left) == ast.unparse(node.right)
    return isinstance(node.op, ast.Div | ast.FloorDiv | ast.Pow | ast.MatMult) and not is_square


def _name(node):
    return ast.unparse(node).rpartition(".")[2]


def _is_infinity(node):
    return isinstance(node, ast.Attribute) and node.attr == "inf"


def _first_line(node):
    return ast.unparse(node).strip().partition("\n")[0]


def _with(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _replace(parent, node, variant):
    """Put the variant in the node's place, and return a function that undoes this."""
    for field, value in ast.iter_fields(parent):
        if value is node:
            setattr(parent, field, variant)
        elif isinstance(value, list) and node in value:
            setattr(parent, field, [variant if item is node else item for item in value])
        else:
            continue
        return lambda field=field, value=value: setattr(parent, field, value)
