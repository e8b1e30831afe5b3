"""Plays an editor against cuda-tidy-clangd, and prints what the user would see.

Usage: lsp.py STEP...

    open FILE          open it, and print its diagnostics
    fix TEXT           apply the quick fix of the first diagnostic that has TEXT
    type OLD NEW       replace text in the buffer
    complete TEXT      print the completions just after TEXT
    save               write the buffer to its file
    write FILE TEXT    write another file, as another program would
    flood              change more in the folder than the kernel will queue for its watchers
    log                print how many preambles the server has built

`fix` and `type` print the diagnostics that follow.
"""

import inspect
import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]
SEVERITIES = {1: "error", 2: "warning", 3: "info", 4: "hint"}
TIMEOUT_SECONDS = 600


class Connection:
    """JSON-RPC over the server's standard streams."""

    def __init__(self, log: IO[bytes]) -> None:
        # With --sync the server is done with each message before it reads the next.
        self.server = subprocess.Popen(
            ["cuda-tidy-clangd", "--sync", "--background-index=false"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        )
        self.diagnostics: dict[str, list[Json]] = {}

    def notify(self, method: str, params: Json, **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def request(self, method: str, params: Json) -> Any:
        assert self.server.stdout
        self.notify(method, params, id=1)
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            elif "method" not in message:
                return message["result"]
        sys.exit(f"the server stopped during {method}")


class Editor:
    def __init__(self, log: IO[bytes]) -> None:
        self.log_file = log
        self.link = Connection(log)
        self.path = Path()
        self.text = ""
        self.version = 0
        abilities = {
            "publishDiagnostics": {"relatedInformation": True},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
        }
        self.link.request(
            "initialize",
            {"rootUri": Path.cwd().as_uri(), "capabilities": {"textDocument": abilities}},
        )

    def _document(self, **more: object) -> Json:
        return {"textDocument": {"uri": self.path.as_uri(), **more}}

    def _offset(self, position: Json) -> int:
        lines = self.text.split("\n")
        start = sum(len(line) + 1 for line in lines[: position["line"]])
        units = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
        return start + len(units.decode("utf-16-le"))

    def _fixes(self, diagnostic: Json) -> list[Json]:
        context = {"diagnostics": [diagnostic], "only": ["quickfix"]}
        actions = self.link.request(
            "textDocument/codeAction",
            {**self._document(), "range": diagnostic["range"], "context": context},
        )
        return [action for action in actions if "edit" in action]

    def _diagnostics(self) -> list[Json]:
        self.link.request("sync", {})
        found = self.link.diagnostics[self.path.as_uri()]
        return sorted(found, key=lambda one: one["range"]["start"]["line"])

    def _show(self, step: str) -> None:
        print(f"== {step}")
        for one in self._diagnostics():
            print(
                f"{self.path.name}:{one['range']['start']['line'] + 1}:",
                f"{SEVERITIES[one['severity']]}: {one['message']} [{one.get('code')}]",
                f"fixes={len(self._fixes(one))}",
            )
        print("== end")

    def _change(self, text: str) -> None:
        self.text = text
        self.version += 1
        self.link.notify(
            "textDocument/didChange",
            {**self._document(version=self.version), "contentChanges": [{"text": text}]},
        )

    def open(self, name: str) -> None:
        self.path = Path(name).absolute()
        self.text = self.path.read_bytes().decode(errors="replace")
        self.link.notify(
            "textDocument/didOpen",
            self._document(languageId="cuda", version=self.version, text=self.text),
        )
        self._show(f"open {name}")

    def fix(self, words: str) -> None:
        diagnostic = next(one for one in self._diagnostics() if words in one["message"])
        changes = self._fixes(diagnostic)[0]["edit"]["changes"]
        assert list(changes) == [self.path.as_uri()]
        spans = [
            (self._offset(edit["range"]["start"]), self._offset(edit["range"]["end"]), index)
            for index, edit in enumerate(changes[self.path.as_uri()])
        ]
        text = self.text
        for start, end, index in sorted(spans, reverse=True):
            text = text[:start] + changes[self.path.as_uri()][index]["newText"] + text[end:]
        self._change(text)
        self._show(f"fix {words}")

    def type(self, old: str, new: str) -> None:
        assert old in self.text
        self._change(self.text.replace(old, new, 1))
        self._show(f"type {new}")

    def complete(self, before: str) -> None:
        lines = self.text[: self.text.index(before) + len(before)].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        found = self.link.request("textDocument/completion", {**self._document(), "position": position})
        print("completions:", *sorted(item["filterText"] for item in found["items"]))

    def write(self, name: str, text: str) -> None:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)

    def flood(self) -> None:
        for _ in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
            Path("scratch").touch()
            Path("scratch").unlink()

    def save(self) -> None:
        self.path.write_bytes(self.text.encode())

    def log(self) -> None:
        print("preambles:", Path(self.log_file.name).read_bytes().count(b"Built preamble"))


def main() -> None:
    signal.alarm(TIMEOUT_SECONDS)
    words = iter(sys.argv[1:])
    with tempfile.NamedTemporaryFile() as log:
        editor = Editor(log)
        try:
            for word in words:
                step = getattr(editor, word)
                step(*[next(words) for _ in inspect.signature(step).parameters])
            editor.link.request("shutdown", {})
            editor.link.notify("exit", {})
            if editor.link.server.wait() != 0:
                sys.exit("the server did not exit cleanly")
        except BaseException:
            editor.link.server.kill()
            sys.stderr.write(Path(log.name).read_text(errors="replace"))
            raise


if __name__ == "__main__":
    main()
