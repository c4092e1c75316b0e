"""Text files as people save them. Each case states the values that must come out."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzrulekit import read_table
from fuzrulekit.data.reading.raw import TableError

NAN = pytest.approx(np.nan, nan_ok=True)
FRUIT = "größe,farm,state\n1.5,Åre,ripe\n2.25,Nice,green\n3,Åre,ripe\n4.5,Nice,green\n"
FRUIT_ROWS = [[1.5, "Åre", "ripe"], [2.25, "Nice", "green"], [3, "Åre", "ripe"], [4.5, "Nice", "green"]]
GERMAN = FRUIT.replace(",", ";").replace(".", ",")
HEAD, BODY = FRUIT.split("\n", 1)


def read(text, *target, **options):
    return read_table(text.encode() if isinstance(text, str) else text, *target, **options)


def rows(data):
    return pd.concat([data.X, data.y], axis="columns").to_numpy(dtype=object).tolist()


def column(*cells, separator="\t", **options):
    """The table with these cells in a column `a`, beside a target."""
    lines = [f"a{separator}y", *(f"{cell}{separator}{'pq'[n % 2]}" for n, cell in enumerate(cells))]
    return read("\n".join(lines), **options)


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAME_TABLE = {
    "plain": FRUIT,
    "tabs": FRUIT.replace(",", "\t"),
    "bars": FRUIT.replace(",", "|"),
    "runs of spaces": " " + FRUIT.replace(",", "   ").replace("\n", " \n "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "spaces, then a tab": FRUIT.replace(",ripe", "\tripe").replace(",green", "\tgreen").replace(",", " "),
    "a doubled tab": FRUIT.replace(",", "\t").replace("3\t", "3\t\t"),
    "semicolons and decimal commas": GERMAN,
    "quoted decimal commas": FRUIT.replace("1.5", '"1,5"').replace("2.25", '"2,25"').replace("4.5", '"4,5"'),
    "single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in FRUIT.splitlines()),
    "space and quotes": FRUIT.replace(",Nice", ',"Nice"').replace(",", ", "),
    "UTF-8 with a mark": FRUIT.encode("utf-8-sig"),
    "Windows-1252": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": FRUIT.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "accents apart": FRUIT.replace("Å", "A\u030a", 1).replace("ö", "o\u0308"),
    "old Mac": FRUIT.replace("\n", "\r"),
    "sep line": "sep=;\n" + GERMAN,
    "title": "Harvest of 2024\n\n" + FRUIT,
    "title with a comma": "Harvest, by farm\n" + FRUIT,
    "title with a comma over semicolons": "Harvest, by farm\n" + GERMAN,
    "padded title": "Harvest,,\n,,\n" + FRUIT,
    "long title over spaces": "The harvest of the year\n" + FRUIT.replace(",", " "),
    "export details": "Exported:,2024,\nRows:,4,\n\n" + FRUIT,
    "details without colons": "Author,Kim\nRows,4\n\n" + FRUIT,
    "padded details without colons": "Author,Kim,\nRows,4,\n,,\n" + FRUIT,
    "comments": "# made by a script, on Monday, quickly\n" + HEAD + "\n# first batch\n" + BODY,
    "NumPy's header": "# " + FRUIT.replace(",", " "),
    "group titles": "fruit,fruit,result\n" + FRUIT,
    "units": HEAD + "\ncm,,\n" + BODY,
    "empty rows": FRUIT.replace("\n", "\n\n,,\n  \n"),
    "margins": "".join(f",{line},\n" for line in FRUIT.splitlines()),
    "separators after the data only": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "total and footnote": FRUIT + "Total,,4\n\nSource: the orchard\n",
    "two files joined": FRUIT.replace("3,", HEAD + "\n3,"),
    "Markdown": "".join(f"| {x.replace(',', ' | ')} |\n" for x in [HEAD, "---,---,---", *BODY.split()]),
    "R's write.csv": f'"",{HEAD}\n' + "".join(f'"{n}",{x}\n' for n, x in enumerate(BODY.split(), 1)),
    "R's write.table": (f"{HEAD}\n" + "".join(f'"r{n}",{x}\n' for n, x in enumerate(BODY.split()))).replace(
        ",", " "
    ),
    "pandas' index": f",{HEAD}\n" + "".join(f"{n},{x}\n" for n, x in enumerate(BODY.split())),
    "gzip": gzip.compress(FRUIT.encode()),
    "zip": zipped(**{"fruit.csv": FRUIT, "__MACOSX/._fruit.csv": "x"}),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table(form):
    data = read(SAME_TABLE[form])
    assert [*data.X.columns, data.y.name] == ["größe", "farm", "state"]
    assert rows(data) == FRUIT_ROWS


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("title", ["", "Harvest\n"])
def test_without_a_header_no_row_is_lost(separator, title):
    data = read(title + BODY.replace(",", separator))
    assert rows(data) == FRUIT_ROWS
    assert list(data.X.columns) == ["x0", "x1"]
    assert "no header" in repr(data)


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        ("colour,size,class\nred,big,a\nred,small,b\nblue,big,a\n", ["colour", "size"], 3),
        ("red,big,a\nred,small,b\nblue,big,a\n", ["x0", "x1"], 3),
        ("a,b,y\ny,n,y\nn,y,n\ny,y,y\nn,n,n\n", ["a", "b"], 4),
        ("?,?,?,a\n1,2,3,b\n2,3,5,a\n3,1,2,b\n", ["x0", "x1", "x2"], 4),
        (",,3,a\n1,2,3,b\n2,3,5,a\n3,1,2,b\n", ["x0", "x1", "x2"], 4),
        ("a,b,c,y\n,,,p\n1,2,3,q\n2,3,5,p\n3,1,2,q\n", ["a", "b", "c"], 4),
        ("0,1,2\n5.5,3.1,1\n4.2,1.5,0\n", ["0", "1"], 2),
        ("0,1,2\n1,1,0\n2,0,1\n0,0,1\n1,2,2\n", ["x0", "x1"], 5),
        ("1,2,3\n4,5,6\n7,8,9\n", ["x0", "x1"], 3),
        ("2019,2020,2021,trend\n4,5,7,up\n3,2,1,down\n", ["2019", "2020", "2021"], 2),
        ("400.5,401.7,kind\n" + "0.1,0.2,a\n0.3,0.1,b\n" * 6, ["400.5", "401.7"], 12),
        ("size,2020,2021,y\n4,5,7,1\n3,2,1,0\n", ["size", "2020", "2021"], 2),
        ("1st,2nd,y\n4,5,a\n3,2,b\n", ["1st", "2nd"], 2),
        ("400nm,410nm,425nm,octane\n.4,.5,.7,88\n.3,.2,.1,87\n", ["400nm", "410nm", "425nm"], 2),
        ("# of rooms,area,y\n4,50,a\n3,20,b\n", ["# of rooms", "area"], 2),
        ("a,,a,a.1,y\n1,2,3,4,p\n5,6,7,9,q\n", ["a", "x1", "a.2", "a.1"], 2),
        ("a,y\n1,p\n", ["a"], 1),
        ("country,2019,2020\nFrance,1.5,2.5\nSpain,2.2,3.1\n", ["country", "2019"], 2),
        ("car model\tage\ty\nAudi 100\t3\tp\nFiat 500\t4\tq\n", ["car model", "age"], 2),
        ("house and street,y\n12 High St,p\n14 Low Rd,q\n", ["house and street"], 2),
        ("1,5 red a\n3,5 blue b\n", ["x0", "x1"], 2),
        ('1 "Lee, Ann" a\n3 "Li, Bo" b\n', ["x0", "x1"], 2),
        ("grade,y\ngood,1\nbad,2\ngood,3\naverage,4\n", ["grade"], 4),
        ("1,5;2,5;1\n3,5;4,25;0\n", ["x0", "x1"], 2),
        ("1,5 2,5 1\n3,5 4,25 0\n", ["x0", "x1"], 2),
        ("New York,1,a\nLos Angeles,2,b\n", ["x0", "x1"], 2),
        ("a\tb\ty\n1\t\tp\n\t2\tq\n3\t4\tp\n", ["a", "b"], 3),
        ("tags,y\na;b,p\nc;d,q\na;b,q\n", ["tags"], 3),
        ('note,y\n"two\nlines",p\n"say ""hi"", then",q\n5" tall,p\n', ["note"], 3),
    ],
)
def test_the_header_and_the_separator_are_recognised(text, names, n_rows):
    data = read(text)
    assert (list(data.X.columns), len(data.X)) == (names, n_rows)


def test_arguments_overrule_the_layout():
    assert list(read("1,2,4\n5,6,7\n8,9,3\n", header=True).X.columns) == ["1", "2"]
    assert len(read("a,b\nc,d\ne,f\n", header=False).X) == 3
    assert rows(read("1,2,3\n4,5,6\n" + FRUIT, skip_rows=2)) == FRUIT_ROWS
    assert list(read(",,y\n1,2,a\n3,4,b\n5,7,a\n", skip_rows=0).X.columns) == ["x0", "x1"]
    assert read(",,y\n1,2,a\n3,4,b\n5,7,a\n", skip_rows=0).y.name == "y"
    assert rows(read(FRUIT.replace(",", ":"), separator=":")) == FRUIT_ROWS
    assert read("вес,y\n1,да\n2,нет\n".encode("cp1251"), encoding="cp1251").y.tolist() == ["да", "нет"]


@pytest.mark.parametrize("word", ["café", "°C", "€", "µg/l", "São ação", "Ü", "a–b"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_short_files_keep_their_letters(word, encoding):
    assert read(f"a,{word}\n1,p\n2,q\n".encode(encoding)).y.name == word


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["1,234,567", "2,500"], [1234567, 2500]),
        (["1.234.567", "2.500"], [1234567, 2500]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,5E-3", "−2"], [0.0015, -2]),
        (["$1,200.50", "-$3", "($20)"], [1200.5, -3, -20]),
        (["(7.5)", "2.5-", "1"], [-7.5, -2.5, 1]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["39.1 mm", "40 mm"], [39.1, 40]),
        (["３９", "3504."], [39, 3504]),
        (["1", "NA", "?", "", "-", ".", "n/a", "#DIV/0!", "None", "2"], [1, *[NAN] * 8, 2]),
        (["None", "Na", "-", "+", "NA"], ["None", "Na", "-", "+", NAN]),
        (["TRUE", "false"], [True, False]),
        (["18_24", "25_34"], ["18_24", "25_34"]),
        (["10-19", "20-29"], ["10-19", "20-29"]),
        (["3G", "4G"], ["3G", "4G"]),
        (["2", "3", "4", "5more"], ["2", "3", "4", "5more"]),
        (["02134", "10001"], ["02134", "10001"]),
        (["1.2.3", "1.10.2"], ["1.2.3", "1.10.2"]),
        (["1.5 kg", "300 g", "2.5 kg", "400 g"], ["1.5 kg", "300 g", "2.5 kg", "400 g"]),
    ],
)
def test_cells_have_the_values_that_their_writer_meant(cells, values):
    assert column(*cells).X["a"].tolist() == values


def test_other_columns_settle_a_mark_and_the_card_says_so():
    german, english = read("a;b;y\n1.250;0,5;p\n3.400;1,5;q\n"), read("a;b;y\n1.250;0.5;p\n3.400;1.5;q\n")
    assert (german.X["a"].tolist(), english.X["a"].tolist()) == ([1250, 3400], [1.25, 3.4])
    assert "marking thousands in 'a'" in repr(german)


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_a_mark_that_could_be_either_is_not_guessed(mark, other):
    cells = f"1{mark}250", f"3{mark}400"
    with pytest.raises(TableError, match=r"'1.250' in column 'a', line 2.*decimal="):
        column(*cells, separator=";")
    assert column(*cells, separator=";", decimal=mark).X["a"].tolist() == [1.25, 3.4]
    assert column(*cells, separator=";", decimal=other).X["a"].tolist() == [1250, 3400]


@pytest.mark.parametrize("stray", ["about 4", "<0.1", "inf", "1e999", "4,5", "4 kg", "4.5.1"])
@pytest.mark.parametrize("before", [0, 2])
def test_a_stray_among_numbers_is_named_and_can_be_settled(stray, before):
    cells = ["1.5", "2.5", "3.25", "6.5"]
    cells.insert(before, stray)
    with pytest.raises(
        TableError, match=rf"Column 'a' holds numbers, but also .* in line {before + 2}.*kinds="
    ):
        column(*cells)
    assert np.isnan(column(*cells, kinds={"a": "numbers"}).X["a"][before])
    assert np.isnan(column(*cells, missing=[stray]).X["a"][before])
    assert column(*cells, kinds={"a": "categories"}).X["a"].tolist() == cells


def test_gaps_can_be_added_and_overruled():
    assert "missing=[-999]" in repr(column(1, 5, -999))
    assert column(1, 5, "-999.0", missing=[-999]).X["a"].tolist() == [1, 5, NAN]
    assert column("NA", "DE", "", kinds={0: "categories"}).X["a"].tolist() == ["NA", "DE", NAN]


def test_a_total_without_a_label_is_pointed_out():
    assert "sum of the others" in repr(read("a,b,y\n1,2,10\n3,4,20\n5,6,35\n9,12,65\n"))


def test_a_short_row_is_filled_and_reported():
    data = read("y,a,b\np,1,2\nq,3,4\np,5,6\nq,7", "y")
    assert data.X["b"].tolist() == [2, 4, 6, NAN]
    assert "too few cells in line 5" in repr(data)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,y\n", "no rows"),
        ("a\n1\n2\n", "only one column"),
        ("a,y\n1,p\n2,q\n3,4,5,p\n", "Line 4 has 4 cells"),
        (FRUIT + "1,5,Nice,ripe\n", "Line 6 has 4 cells.*3 columns"),
        ("a,y\n1,5,p\n2,5,q\n4,5,p\n", "Line 2 has 3 cells.*decimal comma"),
        ("a,b,y\n1,5,2,5,p\n3,5,4,5,q\n", "Line 2 has 5 cells.*decimal comma"),
        ("a b y\n1 2 p\n3 q\n4 5 p\n5 6 q\n", "Line 3 has 2 cells.*NA for a gap"),
        ("petal length y\n1 p\n3 q\n4 p\n", "quotes around a name"),
        (FRUIT.replace("2.25,", '2.25,"'), "Line 3 opens a quote"),
        (gzip.compress(FRUIT.encode(), mtime=0)[:-12], "cannot be unpacked"),
        (zipped(a=FRUIT, b=FRUIT), "zip of 'a', 'b'"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls workbook"),
        ("1 1:0.5 2:0.3 3:1\n2 1:0.1 2:0.7 3:2\n", "LIBSVM"),
        ("<!DOCTYPE html><p>a, b</p>", "web page"),
        ('[{"a": 1, "y": 2}]', "JSON"),
        (b"\x00\x01\x02,\x03\n" * 50, "does not hold text"),
    ],
)
def test_a_bad_file_gets_its_cause(content, message):
    with pytest.raises(TableError, match=f"Cannot read your table.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "option",
    [
        {"header": 0},
        {"header": None},
        {"task": "class"},
        {"decimal": ";"},
        {"separator": r"\s+"},
        {"skip_rows": -1},
        {"encoding": "nope"},
        {"encoding": "hex"},
        {"kinds": {"farm": "text"}},
        {"sheet": 1},
        {"columns": []},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(FRUIT, **option)


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "fruit.XLS"  # the content counts, not the name
    path.write_text(FRUIT, encoding="utf-8")
    with path.open("rb") as file:
        for source in [path, str(path), file, io.StringIO(FRUIT), memoryview(FRUIT.encode())]:
            assert rows(read_table(source)) == FRUIT_ROWS
    assert read_table(path).name == "fruit.XLS"
    with pytest.raises(FileNotFoundError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(IsADirectoryError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(TypeError, match="DataFrame"):
        read_table(3)


@given(
    st.lists(
        st.tuples(st.floats(-1e15, 1e15), st.integers(-999, 999), st.sampled_from(["a b", "c,d", 'e";f'])),
        min_size=2,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
)
def test_what_pandas_writes_comes_back_exactly(values, marks):
    frame = pd.DataFrame([(0.5, 7, "a b"), *values], columns=["size", "count", "label"])
    assert (
        rows(read(frame.to_csv(index=False, sep=marks[0], decimal=marks[1]), columns="all"))
        == frame.to_numpy().tolist()
    )


PIECES = [
    *',,;\t \n\n\n"#',
    "1",
    "2.5",
    "1,250",
    "a",
    "b",
    "NA",
    "-",
    "Total",
    "inf",
    "5%",
    "007",
    "é",
    "---",
    "\0",
    "²",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=15, max_size=15))
def test_any_text_gives_a_table_or_our_own_error(texts):
    for text in texts:
        try:
            data = read(text)
        except TableError as error:
            assert str(error).startswith("Cannot read")
        else:
            assert len(data.X) == len(data.y) > 0
            assert data.y.notna().all()
