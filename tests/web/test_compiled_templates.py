from gradeline_server.web.compiled import CompiledTemplates
from jinja2 import DictLoader, Environment


def rendered(source):
    templates = Environment(loader=DictLoader({"a": source}), bytecode_cache=CompiledTemplates())
    return templates.get_template("a").render(n=2)


def test_a_page_is_right_whatever_state_the_cache_is_in(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADELINE_CACHE", str(tmp_path))
    assert [rendered("{{ n }}"), rendered("{{ n + 1 }}")] == ["2", "3"]
    [file] = (tmp_path / "templates").iterdir()
    whole = file.read_bytes()
    for length in (0, 17, 30, len(whole) - 5):
        file.write_bytes(whole[:length])
        assert rendered("{{ n + 1 }}") == "3"
    monkeypatch.setenv("GRADELINE_CACHE", str(file))
    assert rendered("{{ n + 2 }}") == "4"
