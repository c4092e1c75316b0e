"""Downloads, against a server of our own on loopback."""

import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import fuzrulekit as frk
from fuzrulekit.data import catalogue
from fuzrulekit.data.download import Download, fetch_table

PAGES = b"url,length,status\nhttp://example.invalid,22,phishing\nhttp://example.test,19,legitimate\n"


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `server.content` at `server.url`, and counts the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            running.requests += 1
            self.send_response(200 if running.content else 404)
            self.send_header("Content-Length", str(len(running.content)))
            self.end_headers()
            self.wfile.write(running.content)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("FUZRULEKIT_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.content, running.requests, running.url = (
            b"",
            0,
            f"http://127.0.0.1:{running.server_port}/table",
        )
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def phishing(server, monkeypatch):
    card = catalogue._cards()["phishing"]
    monkeypatch.setitem(card, "download", card["download"] | {"url": server.url, "sha256": sha256(PAGES)})


def test_a_table_is_fetched_once_with_a_progress_bar(server, phishing, capsys):
    server.content = PAGES
    data = frk.load_dataset("phishing")
    assert "100%" in capsys.readouterr().err
    assert (data.X.to_dict("list"), data.y.tolist()) == ({"length": [22, 19]}, ["phishing", "legitimate"])
    assert frk.load_dataset("phishing").X.equals(data.X)
    assert server.requests == 1


def test_a_wrong_checksum_is_refused_and_not_cached(server, phishing, tmp_path):
    server.content = PAGES + b"x,1,phishing\n"
    with pytest.raises(ValueError, match="checksum"):
        frk.load_dataset("phishing")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_failed_download_says_where_to_put_the_file(server, phishing, tmp_path):
    place = tmp_path / "cache" / "dataset_B_05_2020.csv"
    for download in (True, False):
        with pytest.raises(OSError, match="in a browser") as refusal:
            frk.load_dataset("phishing", download=download)
        assert str(place) in str(refusal.value)
    place.write_bytes(b"my notes")
    with pytest.raises(ValueError, match="checksum"):
        frk.load_dataset("phishing")
    assert place.read_bytes() == b"my notes"
    place.write_bytes(PAGES)
    assert len(frk.load_dataset("phishing").X) == 2
    assert server.requests == 1


@pytest.mark.parametrize(
    ("layout", "rows"),
    [("spaces", b"1\t2  3\n4 5 6\n"), ("commas", b"1,2,3\n4,5,6\n"), ("svmlight", b"3 1:1 2:2\n6 1:4 2:5\n")],
)
def test_members_are_found_in_folders_and_inner_zips(server, layout, rows):
    server.content = zipped(**{"Data/one": rows, "inner.zip": zipped(two=rows)})
    source = Download(server.url, "t.zip", layout, members={"one": sha256(rows), "two": ""})
    assert fetch_table(source).to_numpy().tolist() == [[1, 2, 3], [4, 5, 6]] * 2
    for change, cause in [
        ({"members": {"one": "0" * 64}}, "checksum of one"),
        ({"members": {"three": ""}}, "does not hold three"),
        ({"shape": (9, 3)}, "rows and columns"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fetch_table(replace(source, **change))


def test_every_card_describes_a_download_that_is_checked():
    sources = [Download(**card["download"]) for card in catalogue._cards().values() if "download" in card]
    assert len(sources) == 6
    assert all(
        s.url.startswith("https://") and (s.sha256 or s.shape or all(s.members.values())) for s in sources
    )
