import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_documented_examples_run_quietly(monkeypatch, capfd):
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert len(examples) == 8
    monkeypatch.chdir(ROOT)
    names = {}
    for example in examples:
        exec(compile(example, "docs/python.md", "exec"), names)
    assert capfd.readouterr() == ("", "")
