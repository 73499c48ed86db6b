"""The files that are made from the option tables.

To rewrite them: PYTHONPATH=tests python -m support.harness.configuration
"""

import json

from support.harness.product import ROOT, mr3ctl

SCHEMA = ROOT / "conf" / "mr3ctl.schema.json"
PAGE = ROOT / "docs" / "configuration.md"
MARK = "<!-- The tables below are made from the option tables; see tests/support/harness/configuration.py. -->\n"


def _values(schema):
    if "anyOf" in schema:
        return ", ".join(name for name in schema["anyOf"][0]["enum"] if isinstance(name, str))
    if "else" in schema:
        return f"{_values(schema['else'])}, or 0 if unused"
    if "minimum" in schema:
        return f"{schema['minimum']:.15g} to {schema['maximum']:.15g}".replace("1e+15", "10^15")
    if "propertyNames" in schema:
        return "secret"
    return {"array": "list", "boolean": "true, false", "object": "mapping", "string": "text"}.get(
        schema["type"][0], "number"
    )


def _rows(name, schema):
    if "properties" not in schema and "$comment" not in schema:  # an alias has a comment
        yield f"| `{name}` | {_values(schema)} | {schema.get('default', '')} | {schema['description']} |".replace(
            "<", "\\<"
        )
    children = schema.get("properties") or schema.get("items", {}).get("properties", {})
    for child, inner in children.items():
        yield from _rows(f"{name}{'[]' if 'items' in schema else ''}.{child}".lstrip("."), inner)


def made_files():
    """The text that each file should have."""
    text = mr3ctl("stack", "json-schema").stdout
    page = PAGE.read_text().partition(MARK)[0] + MARK
    for section, schema in sorted(json.loads(text)["properties"].items()):
        rows = _rows("" if "properties" in schema else section, schema)
        page += "\n".join(
            [f"\n### {section}\n", "| Key | Values | Default | Meaning |", "|---|---|---|---|", *rows, ""]
        )
    return {SCHEMA: text, PAGE: page}


if __name__ == "__main__":
    for path, content in made_files().items():
        path.write_text(content)
