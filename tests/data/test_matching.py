import pytest

from fsrank.data.matching import match_features


@pytest.mark.parametrize(
    ("wanted", "available", "expected"),
    [
        (["TP53", "Tp53", "MYC"], ["tp53", "TP53"], [1, 0, -1]),
        (["Abc"], ["ABC", "abc"], [-1]),
        (["HLA-A", "1007_s_at", "PC 34:1"], ["PC.34.1", "X1007_s_at", "HLA.A"], [2, 1, 0]),
        (["HLA.A", "X1007_s_at"], ["1007_s_at", "HLA-A"], [1, 0]),
        (["CD4+"], ["CD4-"], [-1]),
        (["CD4+"], ["CD4.", "CD4..1"], [-1]),
        (["CD4+", "CD4-"], ["CD4."], [-1, -1]),
        (
            ["ENSG00000141510.17", "ENSG00000000003"],
            ["ENSG00000000003.2", "ENSG00000141510.9"],
            [1, 0],
        ),
        (["ENSG00000182378.14"], ["ENSG00000182378.15_PAR_Y", "ENSG00000182378.15"], [1]),
        (["AC004.1"], ["AC004.2"], [-1]),
        (["SEPT2", "MARCH5", "DEC1"], ["Dec-01", "2-Sep", "2023-03-05 00:00:00"], [1, 2, 0]),
        (["2-Sep"], ["SEPTIN2"], [0]),
        (["MARCH1"], ["1-Mar", "1-Mar (2)"], [-1]),
        (["MARCH1", "MARC1"], ["1-Mar"], [-1, -1]),
        (["MARCH1"], ["MARC1"], [-1]),
        ([], ["A"], []),
    ],
)
def test_features_match_across_spellings_and_never_by_a_guess(wanted, available, expected):
    assert match_features(wanted, available).tolist() == expected
