"""Fingerprints the code that a job runs, so that an edit reruns just the jobs it can change.

Snakemake does not follow imports. This does, by reading the source, and it is blind to comments,
docstrings and layout. It follows them through seqcal and users' own code, not into libraries.
"""

import ast
import json
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path
from symtable import symtable
from typing import Any

from seqcal.ownership import PACKAGE, is_own

# Adding a line to the catalog must outdate nothing: a job names the entries it uses instead.
# The others only start, stop, place, log or store a job's work.
IGNORED = {"seqcal"} | {
    f"seqcal.{module}"
    for module in (
        "catalog cards errors locks ownership stages.command "
        "training.archive training.checkpoint training.progress"
    ).split()
}


def digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]


@cache
def fingerprint(*targets: str) -> str:
    """Targets are modules, or `module:object`."""
    roots = [target.partition(":")[0] for target in targets]
    packages = {root.partition(".")[0] for root in roots}
    found: dict[str, str] = {}
    while roots:
        module = roots.pop()
        path = None if module in found or module in IGNORED else locate(module)
        top = module.partition(".")[0]
        if path and (top in packages or is_own(str(path))):
            found[module], imports = _read(module, path)
            roots += imports
            if top != "seqcal":  # a user's package may set things up as it is imported
                roots.append(module.rpartition(".")[0])
    return digest([sorted(targets), found])


def files_fingerprint(place: Path) -> str:
    """For a file or folder that is not Python, such as the templates."""
    files = sorted(path for path in [place, *place.rglob("*")] if path.is_file())
    return digest({str(p.relative_to(place)): sha256(p.read_bytes()).hexdigest() for p in files})


@cache
def locate(module: str) -> Path | None:
    """A module's file, found as `python -m` would find it, but without running anything."""
    search: list[str] | None = [str(Path.cwd()), *sys.path]
    if module.partition(".")[0] == "seqcal":
        search = [str(PACKAGE.parent)]
    origin = None
    for name in module.split("."):
        spec = PathFinder.find_spec(name, search) if search and name else None
        if spec is None:
            return None
        origin, search = spec.origin, list(spec.submodule_search_locations or ())
    return Path(origin) if origin else None


def defined_names(path: Path) -> set[str] | None:
    """The names that a module may bind. None where reading it cannot tell."""
    try:
        table = symtable(path.read_text(encoding="utf-8"), str(path), "exec")
    except (SyntaxError, ValueError):
        return None
    names = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}
    return None if "__getattr__" in names or b"import *" in path.read_bytes() else names


@cache
def _read(module: str, path: Path) -> tuple[str, list[str]]:
    """A module's digest, and the names that it may import."""
    source = path.read_bytes()
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # compiled, or broken: its job will say which
        return sha256(source).hexdigest(), []
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    imports: list[str] = []
    for node in ast.walk(tree):
        imports += _imported(node, package)
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
    return digest(ast.unparse(tree)), imports


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        parents = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
        source = ".".join(filter(None, [*parents, node.module]))
        yield source
        yield from (f"{source}.{alias.name}" for alias in node.names)


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
