import onnx
import pytest
import samples


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test starts in a folder of its own, which holds model.onnx."""
    monkeypatch.chdir(tmp_path)
    onnx.save(samples.sound(), "model.onnx")
    return tmp_path
