import gzip
import io
import json
import os
import re
import tarfile

import pytest

from corpusio import downloads
from paradigmlib import datasets
from paradigmlib.datasets import DataUnavailableError, _catalogue

CONTENT = b"".join(b"line %d\n" % i for i in range(500))
PATH = "treebanks/fi-dev.conllu"


@pytest.fixture
def one_file(server):
    server.register("finnish", PATH, CONTENT)
    return server


def test_a_file_is_downloaded_once(one_file):
    assert datasets.catalogue().set_index("name").state["finnish"] == "absent"
    assert datasets.fetch("finnish") == datasets.fetch("finnish") == one_file.kept()
    assert one_file.kept()[0].read_bytes() == CONTENT
    assert one_file.requests == [f"/{PATH}"]
    assert datasets.catalogue().set_index("name").state["finnish"] == "present"


@pytest.mark.parametrize("fault", ["cut", "wrong", 503, 429])
def test_a_passing_fault_is_retried(one_file, fault):
    one_file.faults[f"/{PATH}"] = [fault, fault]
    assert datasets.fetch("finnish")[0].read_bytes() == CONTENT
    assert len(one_file.requests) == 3


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [("cut", "cut off", 3), ("wrong", "checksum", 3), (500, "answered 500", 3), (404, "404", 1)],
)
def test_a_lasting_fault_is_named_and_leaves_nothing(one_file, fault, cause, attempts):
    one_file.faults[f"/{PATH}"] = [fault] * 9
    with pytest.raises(DataUnavailableError, match=f"{PATH}.*{cause}"):
        datasets.fetch("finnish")
    assert len(one_file.requests) == attempts
    assert one_file.kept() == []


def test_a_damaged_copy_in_the_cache_is_replaced(one_file):
    datasets.fetch("finnish")[0].write_bytes(CONTENT[:9])
    assert datasets.fetch("finnish")[0].read_bytes() == CONTENT


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_the_data_folder_comes_first_and_is_never_changed(
    one_file, tmp_path, monkeypatch, suffix, pack
):
    own = tmp_path / "data" / (PATH + suffix)
    own.parent.mkdir(parents=True)
    own.write_bytes(pack(CONTENT))
    monkeypatch.setenv("PARADIGMLIB_DATA", str(tmp_path / "data"))
    assert datasets.fetch("finnish") == [own]
    own.write_bytes(pack(CONTENT)[:50])
    with pytest.raises(DataUnavailableError, match=r"PARADIGMLIB_DATA.*checksum"):
        datasets.fetch("finnish")
    assert own.exists()
    assert one_file.requests == []


def test_offline_mode_sends_nothing(one_file, monkeypatch):
    monkeypatch.setenv("PARADIGMLIB_OFFLINE", "1")
    assert not datasets.available("finnish")
    assert datasets.resolve("quick", "auto", ["finnish"]) == "sample"
    for profile, data in [("quick", "real"), ("laptop", "auto")]:
        with pytest.raises(DataUnavailableError, match=r"finnish.*PARADIGMLIB_OFFLINE"):
            datasets.resolve(profile, data, ["finnish"])
    with pytest.raises(DataUnavailableError, match="PARADIGMLIB_OFFLINE"):
        datasets.fetch("finnish")
    assert (one_file.requests, one_file.probes) == ([], 0)


def test_resolving_downloads_nothing(one_file):
    assert datasets.resolve("quick", "auto", ["finnish"]) == "real"
    assert datasets.resolve("laptop", "sample", ["finnish"]) == "sample"
    assert one_file.requests == []


def test_quick_gives_up_on_a_silent_network_once(one_file, monkeypatch):
    monkeypatch.setattr(downloads, "_PROBE_SECONDS", 0.2)
    one_file.awake.clear()
    assert datasets.resolve("quick", "auto", ["finnish"]) == "sample"
    one_file.awake.set()
    monkeypatch.setattr(downloads, "_PROBE_SECONDS", 5)
    assert datasets.resolve("quick", "auto", ["finnish"]) == "sample"
    assert datasets.resolve("laptop", "auto", ["finnish"]) == "real"
    os.utime(one_file.kept()[0], (0, 0))  # long afterwards, the network gets another chance
    assert datasets.resolve("quick", "auto", ["finnish"]) == "real"


def test_wrong_names_are_answered_with_the_right_ones():
    with pytest.raises(ValueError, match="simplewiki"):
        datasets.fetch("simple-wiki")
    with pytest.raises(ValueError, match="auto, real, sample"):
        datasets.resolve("quick", "fake")


def test_a_server_that_asks_for_a_wait_gets_it(one_file):
    one_file.faults[f"/{PATH}"] = [(429, "7"), (503, "soon")]
    assert datasets.fetch("finnish")[0].read_bytes() == CONTENT
    assert one_file.waits[0] == 7


@pytest.mark.parametrize("wait", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_wait_is_cut_to_a_minute(one_file, wait):
    one_file.faults[f"/{PATH}"] = [(429, wait)] * 9
    with pytest.raises(DataUnavailableError, match=r"429 \(Too Many Requests\)"):
        datasets.fetch("finnish")
    assert (len(one_file.requests), one_file.waits) == (3, [60, 60])


@pytest.mark.parametrize("status", [403, 429])
def test_a_refusal_is_an_error_and_not_a_missing_network(one_file, status):
    one_file.probe_status, one_file.faults[f"/{PATH}"] = status, [status] * 9
    assert datasets.resolve("quick", "auto", ["finnish"]) == "real"
    with pytest.raises(DataUnavailableError, match=f"answered {status}.*data='sample'"):
        datasets.fetch("finnish")
    assert one_file.kept() == []


def test_a_download_works_without_a_cache_to_write_to(one_file):
    one_file.cache.touch()  # no folder can be made under a file, even by root
    with pytest.warns(UserWarning, match="cannot be written to"):
        assert datasets.fetch("finnish") == datasets.fetch("finnish")
    assert one_file.requests == [f"/{PATH}"]


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as out:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            out.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def commit(server, monkeypatch):
    """Twenty files of one commit, served singly and as an archive with other things in it."""
    monkeypatch.setattr(_catalogue, "_RAW", re.compile(f"{server.url}/(simplewiki)/(AA)/(.+)"))
    monkeypatch.setattr(_catalogue, "_ARCHIVE", rf"{server.url}/\1/archive/\2.tar.gz")
    server.members = {"top/README": b"x", "top/../../outside": b"x"}
    for i in range(20):
        server.register("simplewiki", f"simplewiki/AA/wiki_{i:02}", b"page %02d" % i)
        server.members[f"top/wiki_{i:02}"] = b"page %02d" % i
    server.archive = "/simplewiki/archive/AA.tar.gz"
    server.files[server.archive] = tar(server.members)
    return server


def test_many_files_of_a_commit_take_one_request(commit):
    paths = datasets.fetch("simplewiki")
    assert [path.read_bytes() for path in paths] == [b"page %02d" % i for i in range(20)]
    assert datasets.fetch("simplewiki") == paths == sorted(commit.kept())
    assert commit.requests == [commit.archive]


def test_a_few_files_do_not_cost_the_archive(commit):
    datasets.fetch("simplewiki", "quick")
    assert commit.requests == ["/simplewiki/AA/wiki_08"]


def test_a_member_with_the_wrong_checksum_is_fetched_on_its_own(commit):
    commit.files[commit.archive] = tar(commit.members | {"top/wiki_03": b"page 99"})
    assert datasets.fetch("simplewiki")[3].read_bytes() == b"page 03"
    assert commit.requests == [commit.archive, "/simplewiki/AA/wiki_03"]


def test_the_archive_of_a_registered_file_is_that_of_its_commit():
    url = _catalogue.files("simplewiki")[0].url
    assert _catalogue._RAW.sub(_catalogue._ARCHIVE, url) == (
        "https://github.com/hudsonmiears/Automatic-Text-Selector/archive/"
        "30bd6835ae1d356fb70b2897ca0f38b08747979c.tar.gz"
    )
    assert _catalogue._RAW.sub(r"\3", url) == "extracted/AA/wiki_00"


def archive(words):
    def entry(*etymologies):
        parts = [[{"partOfSpeech": heading} for heading in each] for each in etymologies]
        return {"etymologies": [{"partsOfSpeech": each} for each in parts]}

    members = {
        "x/package.json": {"name": "not an entry"},
        "x/api/n/nu.json": {
            word: entry(["Noun ", "Verb"], ["Adjective", "Noun"]) for word in words
        },
        "x/api/a/ap.json": {"April": entry(["Proper noun"]), "apx": entry()},
    }
    return tar({name: json.dumps(content).encode() for name, content in members.items()})


TABLE = b"word\tpos\nApril\tProper noun\nnull\tAdjective|Noun|Verb\n"


def test_the_wiktionary_table_is_derived_from_its_archive(server):
    server.register("wiktionary", "lexicon/en.tsv", TABLE, served=archive(["null"]))
    assert datasets.fetch("wiktionary") == server.kept()
    assert server.kept()[0].read_bytes() == TABLE


@pytest.mark.parametrize(
    ("served", "cause"), [(archive(["nut"]), "checksum"), (b"<html>", "not the expected archive")]
)
def test_a_wrong_archive_leaves_nothing(server, served, cause):
    server.register("wiktionary", "lexicon/en.tsv", TABLE, served=served)
    with pytest.raises(DataUnavailableError, match=cause):
        datasets.fetch("wiktionary")
    assert server.kept() == []


@pytest.mark.parametrize("name", _catalogue.DESCRIPTIONS)
def test_each_registered_file_is_pinned_to_a_commit(name):
    assert _catalogue.files(name, quick=True)
    for file in _catalogue.files(name):
        assert re.fullmatch("[0-9a-f]{64}", file.sha256)
        assert re.match("https://.*/[0-9a-f]{40}", file.url)
