import sys

import pytest

from engine.cli.commands import main


@pytest.mark.parametrize("arguments", ["grow loan --format png", "worksheet loan --variants 2"])
def test_a_file_that_is_not_text_goes_anywhere_but_to_a_terminal(capsysbinary, monkeypatch, tmp_path, arguments):
    assert main(arguments.split()) == 0
    assert capsysbinary.readouterr().out.startswith((b"\x89PNG", b"PK"))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(arguments.split()) == 2
    out, err = capsysbinary.readouterr()
    assert not out and b"-o FILE" in err and err.count(b"\n") == 1
    assert main([*arguments.split(), "-o", str(tmp_path / "file")]) == 0
    assert main(["grow", "loan", "--format", "svg"]) == 0
