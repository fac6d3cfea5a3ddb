"""What is written from the table of operations does not drift from it."""

import ast
import json
import sys
from pathlib import Path

from support import run

SCRIPTS = Path(__file__).parents[2] / "docs" / "scripts"
sys.path.append(str(SCRIPTS))

import regenerate  # noqa: E402

USAGE = run("gdal_terrain", "--json-usage").stdout


def test_the_json_the_stub_and_the_reference_are_current():
    run(sys.executable, SCRIPTS / "regenerate.py", "--check")


def row(name, role, kind, required=False):
    return {"name": name, "role": role, "type": kind, "help": 'A "|" \\', "group": "All", "required": required}


def operation(verb, *rows, **more):
    return {"verb": verb, "summary": "S", "help": "H", "reach": "global", "examples": [], "parameters": rows, **more}


def test_a_changed_table_is_noticed_in_each_file(tmp_path):
    regenerate.rewrite(tmp_path, regenerate.expected_files(USAGE))
    usage = json.loads(USAGE)
    usage["operations"] = [one for one in usage["operations"] if one["verb"] != "info"]
    usage["operations"][0]["parameters"].append(row("new-key", "recipe", "real"))
    files = regenerate.expected_files(json.dumps(usage))
    stale = {path.name for path in regenerate.drifted(tmp_path, files)}
    assert stale == {"operations.json", "_verbs.pyi", "README.md", "generate.md", "info.md"}
    regenerate.rewrite(tmp_path, files)
    assert not regenerate.drifted(tmp_path, files)


def test_other_shapes_of_verb_get_signatures():
    base, patch = row("base", "input", "heights", True), row("patch", "input", "heights", True)
    output = row("output", "output", "heights", True)
    operations = [
        operation("fill-in", base, patch, output, row("lambda", "recipe", "real"), method="a"),
        operation("fill-in", base, patch, output, row("guide", "input", "field"), method="b"),
        operation("trace", base, row("lines", "output", "vector", True)),
        operation("import", base, patch),
    ]
    files = regenerate.expected_files(json.dumps({"operations": operations}))
    stub = ast.parse(files[Path("python_wrapper/gdal_terrain/_verbs.pyi")])
    forms = {
        (node.name, *(argument.arg for argument in node.args.args), ast.unparse(node.returns))
        for node in stub.body
        if isinstance(node, ast.FunctionDef)
    }
    assert {("fill_in", "base", "patch", "output", kind) for kind in ("Path", "_Same", "NDArray[Any]")} < forms
    assert {form[-1] for form in forms if form[0] == "trace"} == {"Path", "Results[Any]"}
    assert ("import_", "base", "patch", "dict[str, Any]") in forms
    assert {"lambda_", "guide"} < {node.target.id for node in ast.walk(stub) if isinstance(node, ast.AnnAssign)}
