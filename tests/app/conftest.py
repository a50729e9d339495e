import sys

import pytest

from app_client import running_app


@pytest.fixture(scope="module", autouse=True)
def _bytecode(tmp_path_factory):
    """Where Python is told to keep none, each of some fifty processes would compile its imports anew."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
        yield


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app")) as running:
        yield running
