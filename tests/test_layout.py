"""No module imports itself through others, whether at the top of a file, in a function or lazily."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def require_no_cycle(*packages):
    graph = grimp.build_graph(*packages, cache_dir=None)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()


def test_there_is_no_import_cycle():
    require_no_cycle("symbolic", "proofs")


@pytest.mark.parametrize("late", ["def late():\n    import tangled.first\n", "lazy import tangled.first\n"])
def test_a_cycle_through_a_late_import_would_be_seen(late, tmp_path, monkeypatch):
    (package := tmp_path / "tangled").mkdir()
    (package / "__init__.py").write_text("")
    (package / "first.py").write_text("from tangled import second\n")
    (package / "second.py").write_text(late)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CycleError):
        require_no_cycle("tangled")
