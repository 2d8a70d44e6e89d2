"""Driving the real commands."""

import json

from typer.testing import CliRunner

from vedette.cli import app


class Vedette:
    def __init__(self, folder, **environment):
        self.folder, self.home = folder, folder / "home"
        folder.mkdir(exist_ok=True)
        self.environment = {"VEDETTE_HOME": str(self.home), "VEDETTE_BASELINE": "0"} | environment

    def __call__(self, *arguments, status=0, **environment):
        words = [str(each) for each in arguments]
        result = CliRunner().invoke(app, words, env=self.environment | environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict | list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def export(self):
        return {line["id"]: line for line in map(json.loads, self("export").stdout.splitlines())}

    def watch(self, *sources):
        tables = (
            "".join(f"{k} = {json.dumps(v)}\n" for k, v in ({"pace": 0} | each).items()) for each in sources
        )
        portfolio = self.file("portfolio.toml", "".join(f"[[source]]\n{table}" for table in tables))
        self.environment["VEDETTE_PORTFOLIO"] = str(portfolio)

    def poll(self, *options, status=0, **environment):
        results = self.json("run", *options, status=status, **environment)["sources"]
        return {source["id"]: source for source in results}

    def health(self, status=0):
        return {source["id"]: source for source in self.json("status", status=status)["sources"]}


def counts(result):
    return tuple(result[key] for key in ("new", "revised", "unchanged", "rejected"))


def paths(vedette, server):
    return [name.removeprefix(server.url) for name in vedette.export()]
