import pytest

from fsrank.errors import InputError

IDS = [f"ENSG0000000000{at}.{at + 3}" for at in range(5)]
SYMBOLS = ["TP53", "EGFR", None, "MYC", "KRAS"]
PAIRS = [(name.split(".")[0], symbol or "") for name, symbol in zip(IDS, SYMBOLS, strict=True)]


@pytest.fixture
def rows(study):
    header, classes, *genes = study.in_columns()
    return [header, classes, *([name, *row[1:]] for name, row in zip(IDS, genes, strict=True))]


@pytest.mark.parametrize("heading", ["gene_name", "Gene Symbol", "hgnc_symbol", "Description"])
def test_a_symbol_column_of_the_file_is_taken_unasked(read, rows, heading):
    cells = [heading, "", *(symbol or "---" for symbol in SYMBOLS)]
    data = read([[row[0], cell, *row[1:]] for row, cell in zip(rows, cells, strict=True)])
    assert data.named_features().rows() == list(zip(IDS, SYMBOLS, strict=True))


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Gene stable ID,Transcript stable ID,Gene name\n", "{0},T1,{1}\n{0},T2,{1}\n"),
        (
            "^PLATFORM = GPL1\n#ID = x\n!platform_table_begin\nID\tTitle\tGene Symbol\n",
            "{0}\ta, b\t{1}\n",
        ),
        ("#ID = \nID\tgene_assignment\n", "{0}\tNM_1 // {1} // a gene\n"),
        ("id,title,symbol\n", '{0},"a gene\nof note",{1}\n'),
        ("alias;probe\n", "{1};{0}\n"),
    ],
)
def test_an_annotation_table_gives_symbols(read, write, rows, header, line):
    table = header + "".join(line.format(*pair) for pair in PAIRS[::-1])
    assert read(rows, annotation=write(table, "genes.txt")).symbols == SYMBOLS


def test_an_annotation_of_other_features_is_refused(read, write, rows):
    with pytest.raises(InputError, match=r"genes\.txt.*none of the features"):
        read(rows, annotation=write("id,symbol\n1007_s_at,DDR1\n", "genes.txt"))


def test_genes_that_became_dates_are_pointed_out(read, rows):
    assert not any("Excel" in note for note in read(rows).notes)
    rows[2][0], rows[3][0] = "2-Sep", "Mar-01"
    assert any("Excel" in note and "2-Sep, Mar-01" in note for note in read(rows).notes)
