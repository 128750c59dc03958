"""What the tests of `mark` share: a real server, and a client that asks as its pages do."""

import html
import http.client
import itertools
import json
import re
import subprocess
from urllib.parse import urlsplit

_PAGES = itertools.count()


def pdf(words, catalog="", pages=1, drawn=""):
    """The least that a viewer opens."""
    text = f"BT /F1 18 Tf 60 720 Td ({words}) Tj ET {drawn}"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{'3 0 R ' * pages}]/Count {pages}>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(text)}>>stream\n{text}\nendstream",
    ]
    body = "".join(f"{number} 0 obj{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


class App:
    """`grade.py mark`, with a link for Ann and one for Ben."""

    def __init__(self, course, *arguments):
        self.course, self.arguments, self.host, self.port = course, arguments, "127.0.0.1", 0
        self.start()

    def start(self, *more):
        arguments = ["mark", *self.arguments, *more, "--port", str(self.port), "--no-browser"]
        command = [*self.course.command, *arguments, "--marker", "Ann", "--marker", "Ben"]
        self.process = subprocess.Popen(command, cwd=self.course.folder, stdout=subprocess.PIPE, text=True)
        lines = [self.process.stdout.readline().strip().split(": ") for _ in range(3)]
        self.links = dict(lines) | {"lead": lines[0][1]}
        self.port = self.port or urlsplit(self.links["Ann"]).port

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def request(self, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.host, self.port, timeout=120)
        sent = {"Content-Type": "application/json"} if body is not None else {}
        connection.request("GET" if body is None else "POST", path, body, sent | (headers or {}))
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def base(self, marker="Ann", assignment="sums"):
        return f"{urlsplit(self.links[marker]).path}a/{assignment}/"

    def open(self, marker, student="", path="", assignment="sums"):
        base = self.base(marker, assignment)
        if student:
            path = re.search(rf'/(s/\w+)\?among=all">{student}<', self.request(base).text)[1] + path
        return Opened(self, base, path)


class Opened:
    def __init__(self, app, base, path):
        self.app, self.base, self.name, self.count = app, base, f"page{next(_PAGES)}", itertools.count(1)
        self.path, response = base + path, app.request(base + path)
        assert response.status == 200, response.text
        self.html = response.text
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html)).split())
        about = re.search(r'<div id="app"[^>]*>', self.html)[0]
        self.about = {name: html.unescape(value) for name, value in re.findall(r'data-(\w+)="([^"]*)"', about)}

    def ask(self, op, status=200, **fields):
        """Returns the answer, with the change's name as its `action`."""
        asked = self.about | {"op": op, "action": f"{self.name}-{next(self.count)}"} | fields
        response = self.app.request(self.base + "change", json.dumps(asked))
        assert response.status == status, response.text
        return json.loads(response.text) | {"action": asked["action"]}
