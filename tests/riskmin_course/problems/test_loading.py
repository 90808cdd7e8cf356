"""A lecturer's folder of families, with the mistakes that she makes in it."""

import re
from pathlib import Path

import pytest

from riskmin_course.errors import Refusal
from riskmin_course.problems import load_families

HEAD = "from riskmin_course.problems import *\n"


def write(path, body='return problem("Add.", [number("$1+1$", 2)])', name="own"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'{HEAD}@family("Own", "1")\ndef {name}(draw):\n    {body}\n', "utf-8")
    return path


def test_a_later_folder_adds_and_replaces_and_a_change_is_seen_at_once(tmp_path):
    book, hers = tmp_path / "book", tmp_path / "hers"
    kept, _ = write(book / "1.py", name="kept_one"), write(book / "2.py")
    mine = write(hers / "my file.py")
    (hers / "._my file.py").write_bytes(b"\0\5")  # macOS leaves these.
    found = load_families(book, tmp_path / "missing", hers)
    assert {name: f.file for name, f in found.items()} == {"kept-one": kept, "own": mine}
    assert len(found["own"].public_variants()) == 1 and found["own"].label is None
    write(mine, 'return problem("Add.", [number("$1+2$", 3)])')
    assert load_families(hers)["own"].problem(0).parts[0].key == 3
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_file_saved_on_windows_loads(tmp_path):
    path = write(tmp_path / "a.py", 'return problem("""Größe\n    η.""", [number("x", 2)])')
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_families(tmp_path)["own"].problem(0).statement.startswith("Größe η.")


def test_one_name_twice_in_a_folder_is_refused(tmp_path):
    first, second = write(tmp_path / "a.py"), write(tmp_path / "b.py")
    with pytest.raises(Refusal, match=r"b\.py: the family own is also in .*a\.py"):
        load_families(tmp_path)
    second.unlink()
    first.write_text(first.read_text() * 2)
    with pytest.raises(Refusal, match=r"a\.py, line 7: the family own is defined twice"):
        load_families(tmp_path)


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("return (", 4, "SyntaxError"),
        ("pass\nimport no_such_library", 5, "no_such_library"),
        ('pass\nfamily("Own", 11.10)', 5, "are texts"),
        ('pass\nfamily("Own", "1", kind="essay")', 5, "not one of"),
        ("return 1 / draw.integer(0, 0)", 4, "ZeroDivisionError.*own, seed 0"),
        ("raise SystemExit", 4, "SystemExit"),
        ("pass", 2, "must end with"),
        ("require(False)", 4, "None of 5000 draws"),
        ('return problem("A", number("B", 1))', 4, "list of parts"),
        ('return problem("A", [number("B", 1, (1.001, "C"))])', 4, "too close to the key"),
        ('return problem("A", [number("B", 0.001)])', 4, "Raise `decimals`"),
        ('return problem("A", [number("B", "yes")])', 4, "not a number"),
        ('return problem("A", [number("B", float("nan"))])', 4, "finite"),
        ('return problem("A", [choice("B", 2, "yes", "no")])', 4, "from 0 to 1"),
        ('return problem("A", [proof("B", ("C", [1]))])', 4, "only need earlier"),
        (r'return problem("$\theta$", [number("B", 1)])', 4, r"backslash of \\theta"),
        (r'return problem("A", [number("$\frac12$", 1)])', 4, r"backslash of \\frac"),
    ],
)
def test_a_mistake_is_reported_with_its_file_line_and_cause(tmp_path, body, line, cause):
    write(tmp_path / "a.py", body)
    with pytest.raises(Refusal, match=rf"a\.py, line {line}: .*{cause}"):
        load_families(tmp_path)["own"].problem(0)


def test_the_examples_of_the_guide_work(tmp_path):
    guide = (Path(__file__).parents[3] / "docs" / "problems.md").read_text("utf-8")
    (tmp_path / "a.py").write_text(
        "\n".join(re.findall(r"(?s)```python\n(.*?)```", guide)), "utf-8"
    )
    found = load_families(tmp_path).values()
    assert {f.kind for f in found} == {"calculation", "derivation", "proof", "error"}
    assert all(len(f.public_variants()) > 1 or not f.graded for f in found)
