"""Encodings, layouts, folders, archives, limits, the cache and the report."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import textwrap
import tracemalloc
import zipfile

import pytest

from corpusio import decoding
from corpusio import documents as source
from corpusio.formats import plain
from paradigmlib.corpus import PAPER, numbering, read_corpus, read_documents, reading

TEXT = "Zoë said “the café is shut.”\nIt isn’t far.\n"
SENTENCES = ['zoë said " the café is shut . "', "it is n't far ."]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


PACKERS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zip": lambda data: zipped({"a.txt": data}),
    ".tar.gz": lambda data: tarred({"a.txt": data}),
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_line_ends_and_compression_change_nothing(read, encoding, end):
    data = TEXT.replace("\n", end).encode(encoding)
    for suffix, pack in PACKERS.items():
        assert read(pack(data), f"a.txt{suffix}") == SENTENCES


def test_a_guessed_encoding_is_reported_and_can_be_overridden(write, read):
    assert "windows-1252" in str(read_corpus(write("a.txt", TEXT.encode("cp1252"))).report)
    russian = "Кошки едят крыс, а крысы боятся кошек и прячутся под полом старого дома."
    assert read(russian.encode("cp1251")) == read(russian)
    assert read(russian.encode("koi8-r"), encoding="koi8-r") == read(russian)
    assert read("Işık değil.".encode("cp1254"), language="tr") == ["ışık değil ."]


LEGACY = {
    "cp1250": "Naša mačka spi na toplem. Včeraj je lovila miši že pred večerjo.",
    "iso8859-2": "Środa była długa, więc poszliśmy spać. Książka leży na stole.",
    "cp1253": "Η γάτα κοιμάται στον κήπο. Το πρωί έφαγε ένα ψάρι.",
    "mac-roman": "Le garçon a déjà mangé. Sa mère prépare le dîner.",
    "gbk": "小猫在花园里睡觉。它今天早上吃了一条鱼。",
    "shift_jis": "猫は庭で寝ています。今朝は魚を食べました。",
    "cp1252": "Il est à Paris, où il a trouvé un métier.",
    "cp1257": "Visi žmonės gimsta laisvi ir lygūs savo orumu ir teisėmis.",
}


@pytest.mark.parametrize("encoding", LEGACY)
def test_legacy_encodings_are_read_without_being_named(write, encoding):
    (document,) = read_documents(write("a.txt", LEGACY[encoding].encode(encoding)))
    assert document.text == LEGACY[encoding]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_encoding_that_shows_late_is_still_found(write, encoding):
    path = write("a.txt", ("This is a plain line.\n" * 20_000 + TEXT).encode(encoding))
    assert list(read_documents(path))[-1].text.endswith(TEXT.strip())


@pytest.mark.parametrize("text", ["é", "à Paris", "žmonės", "猫", "It isn’t.", "a +AGE- ~{ab~}"])
def test_a_short_utf8_file_is_read_as_written(write, text):
    assert [document.text for document in read_documents(write("a.txt", text))] == [text]


def test_a_stray_byte_in_utf8_names_its_line(read):
    for copies, encoding in [(1, "utf-8"), (1000, None)]:
        with pytest.raises(ValueError, match=rf"text\.txt, line {2 * copies + 1:,}: .*valid utf-8"):
            read(TEXT.encode() * copies + b"caf\xe9 au lait.\n", encoding=encoding)


@pytest.mark.parametrize("seed", range(25))
def test_any_prose_survives_any_layout_and_encoding(write, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", rng.choice([100, 1 << 20]))
    words = ["cats", "eat", "the", "well-known", "rats", "of", "Malmö", "päivä", "3.50", "null"]
    text = [
        [
            ["Then", *rng.choices(words, k=rng.randint(2, 25)), "here"]
            for _ in range(rng.randint(2, 4))
        ]
        for _ in range(rng.randint(2, 6))
    ]
    lines = [[" ".join(sentence) + "." for sentence in paragraph] for paragraph in text]
    layouts = {
        "wrapped": "\n\n".join(textwrap.fill(" ".join(p), rng.choice([68, 70])) for p in lines),
        "sentences": "\n".join(line for paragraph in lines for line in paragraph),
        "paragraphs": "\n".join(map(" ".join, lines)),
        "tokenised": "\n".join(line[:-1] + " ." for paragraph in lines for line in paragraph),
    }
    expected = [[*map(str.lower, sentence), "."] for paragraph in text for sentence in paragraph]
    for layout, content in layouts.items():
        data = content.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(
            rng.choice(ENCODINGS[:6])
        )
        suffix = rng.choice(list(PACKERS))
        corpus = read_corpus(write(f"a.txt{suffix}", PACKERS[suffix](data)))
        assert list(corpus) == expected
        assert f"layout '{layout}'" in str(corpus.report)


def test_an_argument_overrides_the_layout(read):
    assert read("cats eat rats\nrats fear cats\n") == ["cats eat rats", "rats fear cats"]
    assert read("cats eat\nrats\n", layout="wrapped") == ["cats eat rats"]
    assert read("Go on. Now go.\n", layout="sentences") == ["go on. now go ."]
    assert read("Don't split, please\n", tokenizer="whitespace") == ["don't split, please"]
    with pytest.raises(ValueError, match=r"no layout 'lines'.*wrapped"):
        read(TEXT, layout="lines")


def test_terminal_colours_and_control_characters_are_not_words(read):
    assert read("\x1b[32mCats eat rats.\x1b[0m\x00\n\x1a") == ["cats eat rats ."]


@pytest.mark.parametrize("form", ["folder", "zip", "tar"])
def test_subfolders_are_groups_and_other_files_are_counted(write, tmp_path, form):
    files = {
        "novels/austen/emma.txt": b"Emma was clever.",
        "novels/austen/.DS_Store": b"\x00\x00\x00\x01Bud1",
        "novels/eliot/cover.png": b"\x89PNG\r\n",
        "novels/eliot/late/romola.txt.gz": gzip.compress(b"Romola read."),
        "novels/README.txt": b"These are novels.",
        "novels/list.csv": b"file,year\nemma,1815\n",
    }
    for name, data in files.items():
        write(name, data)
    packed = {"zip": write("n.zip", zipped(files)), "tar": write("n.tgz", tarred(files))}
    source = packed.get(form, tmp_path / "novels")
    corpus = read_corpus(source)
    assert list(corpus.groups) == ["austen", "eliot"]
    assert list(corpus.documents) == ["austen/emma", "eliot/late/romola"]
    assert sum(corpus.report.skipped.values()) == 4
    assert list(read_corpus(source, pattern="emma*")) == [["emma", "was", "clever", "."]]


def test_folders_in_a_list_are_groups(write):
    folders = [write(f"{name}/a.txt", TEXT).parent for name in ("x", "y")]
    assert list(read_corpus(folders).documents) == ["x/a", "x/a", "y/a", "y/a"]
    assert list(read_corpus(folders).groups) == ["x", "x", "y", "y"]


def test_files_of_one_name_are_different_documents(write):
    paths = [write(name, "Cats eat.") for name in ("x/a.txt", "y/a.txt", "y/a.text")]
    assert list(read_corpus(paths).documents) == ["a", "a (2)", "a (3)"]
    assert list(read_corpus(paths[1].parent).documents) == ["a", "a (2)"]


def test_the_report_counts_what_was_dropped_truncated_and_repeated(write):
    text = "Hello\n" + "Word " * 500 + ".\n" + "Cats eat rats.\n" * 3
    corpus = read_corpus(write("a.txt", text), preprocessing=PAPER)
    report = corpus.report
    assert list(map(len, corpus)) == [128, 4, 4, 4]
    assert (report.dropped, report.truncated, report.repeated) == ({"one-word sentence": 1}, 1, 2)
    assert "too little text" in report.warnings[0]
    assert len(corpus[:2].report.warnings) == 1  # a selection is not blamed for the whole's faults


def test_the_report_escapes_html_and_notices_it(write):
    report = read_corpus(
        write("a.txt", "<b> Bold words here."), format="text", group="<script>"
    ).report
    assert "<script>" not in report._repr_html_() and "&lt;script&gt;" in report._repr_html_()
    assert "look like HTML" in report.warnings[-1]


LONG = " ".join(f"Sentence {i} is here." for i in range(2000)).encode()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty file"),
        ("a.txt", b"\xef\xbb\xbf \n", "empty file"),
        ("a.txt", b"One\nTwo\n", "no sentence"),
        ("a.pdf", b"%PDF-1.7\n", "a PDF"),
        ("a.txt", b"%PDF-1.7\n", "a PDF"),
        ("a.txt", bytes(range(256)), "binary data"),
        ("a.docx", zipped({"[Content_Types].xml": "<a/>"}), "word-processor"),
        ("a.tex", b"Some \\emph{text}.", "LaTeX"),
        ("a.txt", b"\\section{Owls}\nSome text.", "LaTeX"),
        ("a.txt", b"\\t mi solu\n\\g I bird\n\\l My bird.\n", "interlinear text"),
        ("a.txt", b"'''Owls''' eat [[mouse|mice]].", "wiki markup"),
        ("a.sub", b"{10}{50}Some text.", "MicroDVD"),
        ("a.eml", b"From: a@b.org\nTo: c@d.org\nMessage-ID: <1>\n\nSome text.", "e-mail"),
        ("a.txt", b"<DOC>\n<TEXT>Some text.</TEXT>", "XML that is not TEI"),
        ("a.eaf", b'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>', "ELAN"),
        ("a.xml", b'<?xml version="1.0"?>\n<FoLiA xmlns="f">', "FoLiA"),
        ("a.txt", b'[{"text": "Some text."}]', "JSON, not JSON Lines"),
        ("a.json", b'{"about": "Some text here."}\n', "JSON, not JSON Lines"),
        ("a.TextGrid", b'File type = "ooTextFile"\nObject class = "TextGrid"', "Praat"),
        ("a.ass", b"[Script Info]\nTitle: A film", "SubStation"),
        ("a.txt", b"\\ref 1\n\\tx kedi uyuyor\n\\ge cat sleeps", "Toolbox"),
        ("a.zip", zipped({"a.png": b"\x89PNG", "b.png": b"\x89PNG"}), "nothing to read"),
        ("a.parquet", b"PAR1 cut short", "truncated"),
        *((f"a{s}", pack(LONG)[:-40], "truncated") for s, pack in PACKERS.items() if s),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_the_cause(read, name, data, cause):
    with pytest.raises(ValueError, match=cause) as error:
        read(data, name)
    assert name in str(error.value)


def test_a_missing_path_and_a_wrong_type_are_explained(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        read_corpus(tmp_path / "nowhere")
    with pytest.raises(TypeError, match="from_sentences"):
        read_corpus([["cats", "eat"]])


def test_a_file_with_no_line_break_is_read_in_bounded_memory(write, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_CHARACTERS", 5000)
    monkeypatch.setattr(source, "PART_CHARACTERS", 10_000)
    monkeypatch.setattr(plain, "PART_CHARACTERS", 10_000)
    monkeypatch.setattr(numbering, "BLOCK_TOKENS", 5000)
    sentence = ("Extraordinarily" * 6 + " and ") * 10 + "lengthy. "
    read_corpus(write("warm.txt", sentence))
    path = write("a.txt", sentence * 4000)
    tracemalloc.start()
    corpus = read_corpus(path, cache=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corpus.lengths.tolist() == [22] * 4000
    assert peak < path.stat().st_size / 2


def test_endless_words_and_archive_bombs_are_refused_with_the_limit(read):
    with pytest.raises(ValueError, match="over 2,097,152 characters with no space"):
        read(b"x" * (3 << 20))
    with pytest.raises(ValueError, match="over 250 times its size"):
        read(zipped({"a.txt": b"a b\n" * (9 << 20)}), "a.zip")
    with pytest.raises(ValueError, match="over 250 times its size"):
        read(gzip.compress(b" " * (1 << 20)) * 40, "a.txt.gz")


def test_the_cache_is_keyed_by_content_and_settings(write, monkeypatch):
    monkeypatch.setattr(reading, "CACHED_FROM", 1)
    path = write("a.txt", TEXT.encode("cp1252"))
    first = read_corpus(path)
    assert read_corpus(path, lowercase=False)[0][0] == "Zoë"
    with monkeypatch.context() as patch:
        patch.setattr(reading, "_numbered", None)
        second = read_corpus(path)
    assert (second.fingerprint, second.report) == (first.fingerprint, first.report)
    write("a.txt", TEXT.replace("far", "fun").encode("cp1252"))
    assert "fun" in read_corpus(path)[1]
