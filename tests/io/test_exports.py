"""Small generated files in each tool's layouts, and the same files saved again or damaged."""

import csv
import io
from dataclasses import dataclass, field

import numpy as np
import polars as pl
import pytest
import xlsxwriter

import fsrank
from fsrank.errors import InputError
from fsrank.io import limits

SAMPLES = ["ill_1", "ill_2", "well_1", "well_2"]
GROUPS = ["ill", "ill", "well", "well"]
IDS = ["P04637", "P01106", "P00533"]
GENES = ["TP53", "MYC", "EGFR"]
# Samples by features.
X = np.array([[1200.5, 310, 88000], [1500, 290.25, 91000], [700, 640, 45000], [650.75, 720, 52000]])
GAPPED = np.where(np.eye(4, 3, dtype=bool), np.nan, X)
COUNTS = np.array([[12, 0, 880], [15, 2, 910], [7, 64, 450], [0, 72, 520]], dtype=float)
LOGS = np.log2(X).round(3) - 9
BETAS = (X / (X + 900)).round(4)


@dataclass
class Case:
    format: str
    rows: list
    X: np.ndarray = field(default_factory=lambda: X)
    samples: list = field(default_factory=lambda: SAMPLES)
    features: list = field(default_factory=lambda: IDS)
    y: list | None = None
    options: dict = field(default_factory=dict)

    def check(self, data, lower=False):
        spelled = (lambda names: [name and name.lower() for name in names]) if lower else list
        assert data.source.format == self.format
        np.testing.assert_allclose(data.X, self.X, rtol=1e-12)
        assert spelled(data.samples) == spelled(self.samples)
        assert spelled(data.features) == spelled(self.features)
        assert (data.y if data.y is None else spelled(data.y)) == (self.y and spelled(self.y))


def cell(value):
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return str(value)


def block(heading, values=X, samples=SAMPLES):
    return [(heading.format(name), list(row)) for name, row in zip(samples, values, strict=True)]


def table(*columns, extra=()):
    """Rows from (heading, cells) pairs. Each `extra` is the first row with some cells changed."""
    rows = [[name for name, _ in columns], *map(list, zip(*(c for _, c in columns), strict=True))]
    for changes in extra:
        rows.append([changes.get(name, old) for name, old in zip(rows[0], rows[1], strict=True)])
    return rows


def lines(header, line, values=X):
    """A long table, whose `line` takes the numbers of a sample and a feature, and their value."""
    return [header, *(line(s, f, values[s, f]) for s in range(4) for f in range(3))]


def maxquant(*blocks, contaminant="Potential contaminant", reverse="Reverse"):
    return table(
        ("Protein IDs", IDS),
        ("Majority protein IDs", IDS),
        ("Gene names", GENES),
        ("Peptide counts (all)", ["3;2", "5", "7;7;1"]),
        *block("Unique peptides {}", COUNTS),
        ("Mol. weight [kDa]", [43.6, 48.8, 134.2]),
        *block("Identification type {}", [["By MS/MS"] * 3] * 4),
        ("Intensity", X.sum(axis=0)),
        *blocks,
        ("Only identified by site", [""] * 3),
        (reverse, [""] * 3),
        (contaminant, [""] * 3),
        ("id", [0, 1, 2]),
        extra=[
            {"Protein IDs": "REV__Q1", reverse: "+"},
            {"Protein IDs": "CON__P2", contaminant: "+"},
            {"Protein IDs": "Q3", "Only identified by site": "+"},
        ],
    )


LFQ = [
    *block("Intensity {}", 2 * X),
    ("iBAQ peptides", [20, 22, 60]),
    ("iBAQ", X.sum(axis=0)),
    *block("iBAQ {}", X / 4),
    *block("LFQ intensity {}", np.nan_to_num(GAPPED)),
    *block("MS/MS count {}", COUNTS),
]
CHANNELS = ["1 setA", "2 setA", "1 setB", "2 setB"]
PROTEIN = [("Protein", [f"sp|{id}|X" for id in IDS]), ("Protein ID", IDS), ("Entry Name", GENES)]
DIANN = [("Protein.Group", IDS), ("Protein.Names", GENES), ("Genes", GENES)]
RUNS = [rf"D:\raw\{name}.raw" for name in SAMPLES]
FILES = [f"{name}.mzML" for name in SAMPLES]
PD = [f"F{number}: Sample, {group}" for number, group in enumerate(GROUPS, 1)]
PD_TMT = ["F1: 126", "F1: 127N", "F1: 127C", "F1: 128N"]
OIDS = ["OID00001", "OID00002", "OID00003"]
CPGS = ["cg00000029", "cg00000108", "cg00000109"]
P_VALUES = np.full((4, 3), 0.001)
OTUS = ["Otu001", "Otu002", "Otu003"]
SEQ_IDS = ["10000-28", "10001-7", "10003-15"]
ACCESSIONS = ["GSM1", "GSM2", "GSM3", "GSM4"]
SHARES = np.array([[60, 30, 10], [55.5, 44.5, 0], [20, 30, 50], [0, 25, 75]])
SPECIES = ["k__Bacteria|g__A|s__a1", "k__Bacteria|g__A|s__a2", "k__Bacteria|g__B|s__b1"]


def diann_report():
    header = ["File.Name", "Run", "Protein.Group", "Genes", "PG.Quantity", "PG.MaxLFQ"]
    header += ["Precursor.Id", "Q.Value", "PG.Q.Value", "Precursor.Normalised"]

    def line(s, f, x, charge=2, q=0.001):
        ids = [RUNS[s], SAMPLES[s], IDS[f], GENES[f]]
        return [*ids, 2 * x, x, f"PEP{GENES[f]}{charge}", 0.002, q, x / charge]

    values = np.nan_to_num(GAPPED)
    doubtful = [*line(0, 0, 5.0, q=0.2)[:2], "Q99999", *line(0, 0, 5.0, q=0.2)[3:]]
    return [*lines(header, line, values), line(3, 0, X[3, 0], charge=3), doubtful]


def olink_wide():
    return [
        ["Study", "Olink NPX Signature 1.5"],
        ["NPX data"],
        ["Panel", *["Inflammation"] * 7],
        ["Assay", *GENES, "Inc Ctrl 1", "Plate ID", "QC Warning", "QC Deviation from median"],
        ["Uniprot ID", *IDS, "", "", "", "Inc Ctrl"],
        ["OlinkID", *OIDS, "", "", "", ""],
        [],
        *([name, *x, 9.5, 1, "Pass", 0.02] for name, x in zip(SAMPLES, LOGS, strict=True)),
        [],
        ["LOD", 0.5, 0.25, 1.5, "", "", "", ""],
        ["Missing Data freq.", "2%", "0%", "11%", "", "", "", ""],
        ["Normalization", *["Intensity"] * 3, "", "", "", ""],
    ]


def olink_long():
    header = ["SampleID", "SampleType", "PlateID", "OlinkID", "Assay", "AssayType", "Count", "NPX"]

    def line(s, f, x):
        return [SAMPLES[s], "SAMPLE", "P1", OIDS[f], GENES[f], "assay", 100 + s, x, GROUPS[s]]

    control = [SAMPLES[0], "SAMPLE", "P1", "OID9", "Extension control 1", "ext_ctrl", 5, 0, "ill"]
    return [*lines([*header, "Treatment"], line, LOGS), control]


def adat():
    return [
        ["!Checksum", "0123abcd"],
        ["^HEADER"],
        ["!AdatId", "GID-1"],
        *([f"PlateScale_Scalar_{plate}", 1.01] for plate in range(250)),
        ["^COL_DATA"],
        ["!Name", "SeqId", "Target", "Type"],
        ["^ROW_DATA"],
        ["!Name", "SampleId", "SampleGroup", "NormScale_20"],
        ["^TABLE_BEGIN"],
        ["", "", "", "SeqId", *SEQ_IDS, "2171-12"],
        ["", "", "", "Target", *GENES, "HCE"],
        ["", "", "", "Type", *["Protein"] * 3, "Hybridization Control Elution"],
        ["SampleId", "SampleGroup", "NormScale_20"],
        *([SAMPLES[s], GROUPS[s], 0.9 + s / 64, "", *X[s], 5000.5] for s in range(4)),
    ]


def msdial(last, *others):
    gap = [""] * (3 + len(others))
    head = [("Alignment ID", [0, 1, 2]), ("Average Rt(min)", [0.5, 1.25, 7.5])]
    head += [("Metabolite name", ["Unknown", "Alanine", "Unknown"]), *others]
    summaries = [(name, X[0] / 3) for name in ("ill", "well", "ill", "well")]
    return [
        [*gap, "Class", *GROUPS, *["NA"] * 4],
        [*gap, "File type", *["Sample"] * 4, *["NA"] * 4],
        [*gap, "Injection order", 1, 3, 2, 4, *["NA"] * 4],
        [*gap, "Batch ID", 1, 1, 1, 1, "Average", "Average", "Stdev", "Stdev"],
        *table(*head, (last, ["57.9:295 58.9:13"] * 3), *block("{}"), *summaries),
    ]


def biocrates(has_status):
    def twinned(cells, twin):
        return [each for value in cells for each in (value, twin(value))[: 1 + has_status]]

    def wells(values):
        about = (
            [1027, 5000 + s, "Sample", SAMPLES[s], GROUPS[s], 10, "2019.04.04"] for s in range(4)
        )
        return [[*a, *twinned(x, lambda _: "Valid")] for a, x in zip(about, values, strict=True)]

    header = ["Plate Bar Code", "Sample Bar Code", "Sample Type", "Sample Identification", "Group"]
    header += ["Sample Volume", "Measurement Time", *twinned(GENES, "{} Status".format)]
    return [
        ["#MetIDQ-7.11.5 Concentration [uM] Target Normalization [Median QC Level 2] All Plate(s)"],
        header,
        [*[""] * 6, "Class", *twinned(["aminoacids"] * 3, lambda _: "")],
        [*[""] * 6, "LOD (calc.) 1027/2 [uM]", *twinned([9, 2, 1.5], lambda _: "")],
        *wells(X),
        [],
        ["#MetIDQ-7.11.5 Analyte Intensity [cps] All Plate(s)"],
        *wells(8 * X),
    ]


def shared_file():
    rows = [["label", "Group", "numOtus", *OTUS]]
    rows += [["unique", name, 3, *x] for name, x in zip(SAMPLES, COUNTS, strict=True)]
    rows += [["label", "Group", "numOtus", *OTUS[:2]]]
    return rows + [["0.03", name, 2, *x[1:]] for name, x in zip(SAMPLES, COUNTS, strict=True)]


def metaphlan(corner, *extra):
    genera = np.column_stack([SHARES[:, :2].sum(axis=1), SHARES[:, 2]])
    clades = ["k__Bacteria", "k__Bacteria|g__A", "k__Bacteria|g__B", *SPECIES, f"{SPECIES[2]}|t__1"]
    values = np.column_stack([np.full(4, 100.0), genera, SHARES, SHARES[:, 2]])
    return table((corner, clades), *extra, *block("{}", values), extra=[{corner: "UNCLASSIFIED"}])


def soft():
    rows = [["^DATABASE = Geo"], ["^DATASET = GDS1"], ["!dataset_title = Ill, and well"]]
    for name, members in (("ill", "GSM1,GSM2"), ("well", "GSM4,GSM3")):
        rows += [["^SUBSET = GDS1_1"], [f"!subset_description = {name}"]]
        rows += [[f"!subset_sample_id = {members}"], ["!subset_type = disease state"]]
    body = table(
        ("ID_REF", IDS),
        ("IDENTIFIER", GENES),
        *block("{}", X, ACCESSIONS),
        ("Gene ID", [7157, 4609, 1956]),
        extra=[{"ID_REF": "AFFX-1", "IDENTIFIER": "--Control"}],
    )
    return [*rows, ["#ID_REF = Probe"], ["!dataset_table_begin"], *body, ["!dataset_table_end"]]


def interleaved(*blocks):
    return [column for columns in zip(*blocks, strict=True) for column in columns]


def nanostring(*headings):
    columns = zip(
        headings, (["Endogenous", "Housekeeping", "Endogenous1"], GENES, IDS), strict=True
    )
    controls = [{headings[0]: kind, headings[1]: kind[:3]} for kind in ("Positive", "Negative")]
    return list(columns), controls


def nanostring_table(*headings, more=(), heading="{}"):
    columns, controls = nanostring(*headings)
    return table(*columns, *more, *block(heading, COUNTS), extra=controls)


CASES = {
    "maxquant lfq": Case("MaxQuant", maxquant(*LFQ), GAPPED),
    "maxquant ibaq": Case("MaxQuant", maxquant(*LFQ), X / 4, options={"layer": "ibaq"}),
    "maxquant counts": Case("MaxQuant", maxquant(*LFQ), COUNTS, options={"layer": "MS/MS count"}),
    "maxquant 1.3": Case("MaxQuant", maxquant(*block("Intensity {}"), contaminant="Contaminant")),
    "maxquant decoy": Case("MaxQuant", maxquant(*block("Intensity {}"), reverse="Decoy")),
    "maxquant empty lfq": Case(
        "MaxQuant", maxquant(*block("Intensity {}"), *block("LFQ intensity {}", 0 * X))
    ),
    "maxquant tmt": Case(
        "MaxQuant",
        maxquant(
            *block("Reporter intensity corrected {}", 2 * X[:2], "12"),
            *block("Reporter intensity corrected {}", X, CHANNELS),
            *block("Reporter intensity {}", X + 1, CHANNELS),
            *block("Reporter intensity count {}", COUNTS, CHANNELS),
            *block("Intensity {}", X[:2], ["setA", "setB"]),
        ),
        samples=CHANNELS,
    ),
    "maxquant silac": Case(
        "MaxQuant",
        maxquant(
            ("Ratio H/L", X[0]),
            ("Ratio H/L normalized", X[0]),
            ("Ratio H/L count", COUNTS[0]),
            *interleaved(
                block("Ratio H/L {}", 2 * BETAS),
                block("Ratio H/L normalized {}", BETAS),
                block("Ratio H/L variability [%] {}"),
                block("Intensity L {}"),
            ),
        ),
        BETAS,
    ),
    "maxquant peptides": Case(
        "MaxQuant",
        table(
            ("Sequence", ["AAK", "LLR", "GGK"]),
            ("Leading razor protein", IDS),
            *block("Experiment {}", COUNTS),
            *block("Intensity {}"),
        ),
        features=["AAK", "LLR", "GGK"],
    ),
    "maxquant sites": Case(
        "MaxQuant",
        table(
            ("Positions within proteins", ["15", "62;60", "9"]),
            ("Protein", IDS),
            ("Position", [15, 62, 9]),
            ("Intensity___1", X[0]),
            *interleaved(block("Intensity {}"), block("Intensity {}___1", X / 2)),
        ),
        features=["P04637_15", "P01106_62", "P00533_9"],
    ),
    "fragpipe": Case(
        "FragPipe",
        table(
            *PROTEIN,
            ("Combined Spectral Count", [9, 8, 7]),
            *block("{} Spectral Count", COUNTS),
            *block("{} Intensity", 2 * X),
            *block("{} MaxLFQ Unique Intensity", 3 * X),
            *block("{} MaxLFQ Intensity", np.nan_to_num(GAPPED)),
            extra=[{"Protein": "contam_sp|P00761|TRYP_PIG", "Protein ID": "P00761"}],
        ),
        GAPPED,
    ),
    "fragpipe without lfq": Case(
        "FragPipe", table(*PROTEIN, *block("{} Unique Intensity", 2 * X), *block("{} Intensity"))
    ),
    "fragpipe spectra alone": Case(
        "FragPipe",
        table(*PROTEIN, *block("{} Spectral Count", COUNTS), *block("{} Intensity", 0 * X)),
        COUNTS,
    ),
    "tmt-integrator": Case(
        "FragPipe TMT-Integrator",
        table(
            ("Index", IDS),
            ("NumberPSM", [5, 9, 30]),
            ("MaxPepProb", [1, 0.99, 1]),
            ("ReferenceIntensity", LOGS[0]),
            ("RefInt_plex1", LOGS[0]),
            *block("{}", LOGS),
        ),
        LOGS,
    ),
    "diann 2 matrix": Case(
        "DIA-NN matrix",
        table(
            *DIANN,
            ("N.Sequences", [4, 9, 31]),
            ("N.Proteotypic.Sequences", [4, 8, 30]),
            *block("{}", GAPPED, RUNS),
        ),
        GAPPED,
        RUNS,
    ),
    "diann precursors": Case(
        "DIA-NN matrix",
        table(
            *DIANN,
            ("Proteotypic", [1, 0, 1]),
            ("Precursor.Charge", [2, 3, 2]),
            ("Precursor.Id", ["AAK2", "LLR3", "GGK2"]),
            *block("{}"),
        ),
        features=["AAK2", "LLR3", "GGK2"],
    ),
    "diann with a row of classes": Case(
        "DIA-NN matrix",
        [(rows := table(*DIANN, *block("{}")))[0], ["class", "", "", *GROUPS], *rows[1:]],
        y=GROUPS,
    ),
    "diann report": Case("DIA-NN report", diann_report(), GAPPED),
    "spectronaut long": Case(
        "Spectronaut report",
        lines(
            ["R.Condition", "R.FileName", "PG.ProteinGroups", "PG.Genes", "PG.Quantity"],
            lambda s, f, x: [GROUPS[s], SAMPLES[s], IDS[f], GENES[f], "NaN" if x != x else x],
            GAPPED,
        ),
        GAPPED,
        y=GROUPS,
    ),
    "spectronaut pivot": Case(
        "Spectronaut pivot report",
        table(
            ("PG.ProteinGroups", IDS),
            ("PG.MolecularWeight", [43.6, 48.8, 134.2]),
            *block("[1] {}.raw.PG.NrOfStrippedSequencesIdentified", COUNTS),
            *block("[1] {}.raw.PG.Quantity", [[cell(x) or "Filtered" for x in r] for r in GAPPED]),
        ),
        GAPPED,
        [f"{name}.raw" for name in SAMPLES],
    ),
    "proteome discoverer": Case(
        "Proteome Discoverer",
        table(
            ("Checked", ["FALSE"] * 3),
            ("Accession", IDS),
            ("Contaminant", ["FALSE"] * 3),
            ("# PSMs", [5, 9, 30]),
            ("Abundance Ratio: (ill) / (well)", [2, 0.5, 1.75]),
            *block("Abundances (Grouped): {}", X[:2], ["ill", "well"]),
            *block("Abundances (Normalized): {}", 2 * X, PD),
            *block("Abundance: {}", GAPPED, PD),
            *block("Found in Sample: [S1] {}", [["High"] * 3] * 4, PD),
            extra=[
                {"Accession": "P00761", "Contaminant": "TRUE"},
                {"Checked": "", "# PSMs": "R.AK"},
            ],
        ),
        GAPPED,
        ["F1", "F2", "F3", "F4"],
        y=GROUPS,
    ),
    "proteome discoverer tmt": Case(
        "Proteome Discoverer",
        table(("Accession", IDS), *block("Abundances (Scaled): {}, Sample", X, PD_TMT)),
        samples=PD_TMT,
    ),
    "proteome discoverer for r": Case(
        "Proteome Discoverer",
        table(("Accession", IDS), *block("Abundance F{} Sample", X, "1234")),
        samples=["F1", "F2", "F3", "F4"],
    ),
    "perseus": Case(
        "Perseus",
        [
            [*SAMPLES, "Reverse", "Peptides", "Protein IDs"],
            ["#!{Description}", "", "", "", "A decoy", "", ""],
            ["#!{Type}E", "E", "E", "E", "C", "N", "T"],
            [f"#!{{C:Group1}}{GROUPS[0]}", *GROUPS[1:], "", "", ""],
            *([*x, "", 7, name] for x, name in zip(LOGS.T, IDS, strict=True)),
            [*LOGS.T[0], "+", 1, "REV__Q1"],
        ],
        LOGS,
        y=GROUPS,
    ),
    "perseus generic export": Case(
        "Perseus",
        table(
            *block("{}", LOGS),
            ("C: Reverse", [""] * 3),
            ("N: Peptides", [7, 9, 30]),
            ("T: Protein IDs", IDS),
            extra=[{"C: Reverse": "+", "T: Protein IDs": "REV__Q1"}],
        ),
        LOGS,
    ),
    "olink wide": Case("Olink", olink_wide(), LOGS, features=GENES),
    "olink long": Case("Olink", olink_long(), LOGS, features=GENES, y=GROUPS),
    "adat": Case("SomaScan ADAT", adat(), features=SEQ_IDS, y=GROUPS),
    "somascan from r": Case(
        "SomaScan table",
        table(
            ("SampleId", SAMPLES),
            ("HybControlNormScale", [1.1, 0.9, 1, 1.2]),
            *block("seq.{}.7", X.T, "123"),
        ),
        features=["seq.1.7", "seq.2.7", "seq.3.7"],
    ),
    "ms-dial 5": Case(
        "MS-DIAL",
        msdial("MS/MS spectrum", ("Simple dot product", ["null", 0.9, "null"])),
        features=["0", "1", "2"],
        y=GROUPS,
    ),
    "ms-dial gc": Case("MS-DIAL", msdial("EI spectrum"), features=["0", "1", "2"], y=GROUPS),
    "ms-dial less its first lines": Case(
        "MS-DIAL",
        [[*row[:8], *row[4:8], *row[8:]] for row in msdial("MS/MS spectrum")[4:]],
        np.vstack([X, X]),
        [*SAMPLES, *(f"{name} (2)" for name in SAMPLES)],
        ["0", "1", "2"],
    ),
    "mzmine 2": Case(
        "MZmine",
        table(
            ("row ID", [7, 8, 12]),
            ("row m/z", [150.1, 151.2, 160.3]),
            *interleaved(
                block("{} Peak status", [["DETECTED"] * 3] * 4, FILES),
                block("{} Peak height", X / 2, FILES),
                block("{} Peak area", X, FILES),
            ),
            ("", [""] * 3),
        ),
        samples=FILES,
        features=["7", "8", "12"],
    ),
    "mzmine 4": Case(
        "MZmine",
        table(
            ("id", [7, 8, 12]),
            ("area", X.max(axis=0)),
            ("mz", [150.1, 151.2, 160.3]),
            *interleaved(
                block("datafile:{}:rt_range:min", LOGS, FILES),
                block("datafile:{}:height", X / 2, FILES),
                block("datafile:{}:area", GAPPED, FILES),
            ),
        ),
        GAPPED,
        FILES,
        ["7", "8", "12"],
    ),
    "biocrates": Case("Biocrates", biocrates(True), features=GENES, y=GROUPS),
    "biocrates without status": Case("Biocrates", biocrates(False), features=GENES, y=GROUPS),
    "biocrates intensities": Case(
        "Biocrates",
        biocrates(True),
        8 * X,
        features=GENES,
        y=GROUPS,
        options={"layer": "Analyte Intensity"},
    ),
    "mothur": Case("mothur", shared_file(), COUNTS, features=OTUS),
    "mothur at 0.03": Case(
        "mothur", shared_file(), COUNTS[:, 1:], features=OTUS[:2], options={"layer": "0.03"}
    ),
    "mothur taxa": Case(
        "mothur summary of taxa",
        table(
            ("taxlevel", [2, 2, 2]),
            ("rankID", ["0.1.1", "0.1.2", "0.1.3"]),
            ("taxon", GENES),
            ("daughterlevels", [0, 0, 0]),
            ("total", COUNTS.sum(axis=0)),
            *block("{}", COUNTS),
            extra=[{"taxlevel": 1, "taxon": "Bacteria"}],
        ),
        COUNTS,
        features=GENES,
    ),
    "metaphlan 2": Case("MetaPhlAn", metaphlan("#SampleID"), SHARES, features=SPECIES),
    "metaphlan 3": Case(
        "MetaPhlAn",
        [["#mpa_v30"], *metaphlan("clade_name", ("NCBI_tax_id", ["2", *["2|12"] * 6]))],
        SHARES,
        features=SPECIES,
    ),
    "metaphlan 4 by genus": Case(
        "MetaPhlAn",
        [["#mpa_vJan21"], *metaphlan("clade_name")],
        np.column_stack([SHARES[:, :2].sum(axis=1), SHARES[:, 2]]),
        features=["k__Bacteria|g__A", "k__Bacteria|g__B"],
        options={"layer": "genus"},
    ),
    "metaphlan species alone": Case(
        "MetaPhlAn",
        [row for row in metaphlan("clade_name") if "__" not in row[0] or row[0] in SPECIES],
        SHARES,
        features=SPECIES,
    ),
    "metaphlan on its side": Case(
        "MetaPhlAn",
        table(*((row[0], row[1:]) for row in metaphlan("sample")), ("class", GROUPS)),
        SHARES,
        features=SPECIES,
        y=GROUPS,
    ),
    "qiime feature table": Case(
        "QIIME table",
        [
            ["# Constructed from biom file"],
            *table(("#OTU ID", IDS), *block("{}", COUNTS), ("taxonomy", ["k__Bacteria; p__A"] * 3)),
        ],
        COUNTS,
    ),
    "qiime bar plot": Case(
        "QIIME table",
        table(
            ("index", SAMPLES),
            *block("d__Bacteria;p__{}", COUNTS.T, "ABC"),
            ("year", [2008, 2009, 2010, 2011]),
        ),
        COUNTS,
        features=[f"d__Bacteria;p__{name}" for name in "ABC"],
    ),
    "rsem": Case(
        "RSEM",
        table(("gene_id", IDS), ("transcript_id(s)", ["T1,T2", "T3", "T4"]), *block("{}")),
    ),
    "early htseq": Case(
        "HTSeq",
        table(
            ("gene", IDS),
            *block("{}", COUNTS),
            extra=[{"gene": name} for name in ("no_feature", "ambiguous", "too_low_aQual")],
        ),
        COUNTS,
    ),
    "nanostring": Case(
        "NanoString", nanostring_table("Code.Class", "Name", "Accession"), COUNTS, features=GENES
    ),
    "nsolver": Case(
        "NanoString",
        nanostring_table(
            "Class Name",
            "Probe Name",
            "Accession #",
            more=[("Avg Count", COUNTS.mean(axis=0)), ("%CV", [9.5, 80, 20])],
        ),
        COUNTS,
        features=GENES,
    ),
    "rcc collector": Case(
        "NanoString",
        [
            ["File name", "", "", *SAMPLES],
            ["Binding Density", "", "", 0.5, 0.75, 0.25, 1.5],
            *nanostring_table("Code Class", "Name", "Accession", heading=""),
        ],
        COUNTS,
        features=GENES,
    ),
    "openarray": Case(
        "OpenArray",
        [
            *lines(
                ["Assay.Assay ID", "Assay.Assay Type", "ThroughHole.Ct", "SampleInfo.SampleID"],
                lambda s, f, x: [IDS[f], "TARG", x, SAMPLES[s]],
                LOGS + 25,
            ),
            *(["U6", "ENDO", ct, SAMPLES[0]] for ct in (14.5, 14.75)),
        ],
        LOGS + 25,
    ),
    "quantstudio": Case(
        "qPCR results",
        [
            ["* Block Type = OpenArray"],
            [],
            ["Well", "Sample Name", "Target Name", "Crt"],
            *(
                [1, SAMPLES[s], IDS[f], "Undetermined" if s == f else 25 + s + f + error]
                for s in range(4)
                for f in range(3)
                for error in (-0.25, 0.25)
            ),
        ],
        np.where(np.isnan(GAPPED), np.nan, np.add.outer(range(25, 29), range(3))),
    ),
    "soft": Case("GEO SOFT dataset", soft(), samples=ACCESSIONS, y=GROUPS),
    "betas, each with its p-value": Case(
        "Illumina methylation",
        table(
            ("ID_REF", CPGS), *interleaved(block("{}", BETAS), block("Detection Pval", P_VALUES))
        ),
        BETAS,
        features=CPGS,
    ),
    "betas, then p-values": Case(
        "Illumina methylation",
        table(("", CPGS), *block("{}", BETAS), *block("{}_Detection_P_value", P_VALUES)),
        BETAS,
        features=CPGS,
    ),
    "genomestudio": Case(
        "Illumina methylation",
        [
            ["[Header]"],
            ["GSGX Version", "1.9.0"],
            ["[Sample Methylation Profile]"],
            *table(
                ("Index", [1, 2, 3]),
                ("TargetID", CPGS),
                *interleaved(
                    block("{}.AVG_Beta", BETAS),
                    block("{}.Intensity"),
                    block("{}.Signal_A"),
                    block("{}.Signal_B"),
                    block("{}.Detection Pval", P_VALUES),
                ),
                ("MAPINFO", [53468112, 37459206, 171916037]),
            ),
        ],
        BETAS,
        features=CPGS,
    ),
    **{
        f"signals as {methylated}": Case(
            "Illumina methylation",
            table(("ID_REF", CPGS), *interleaved(block(unmethylated, 2 * X), block(methylated))),
            X / (3 * X + 100),
            features=CPGS,
        )
        for unmethylated, methylated in [
            ("{} Unmethylated Signal", "{} Methylated Signal"),
            ("{}.Signal_A", "{}.Signal_B"),
            ("{}_Unmeth", "{}_Meth"),
            ("Unmethylated_{}", "Methylated_{}"),
        ]
    },
    "illumina expression": Case(
        "Illumina array",
        table(("ID_REF", IDS), *interleaved(block("{}"), block("Detection Pval", P_VALUES))),
    ),
}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def as_text(rows, separator="\t", end="\n", quoting=csv.QUOTE_MINIMAL, change=str):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows([change(cell(value)) for value in row] for row in rows)
    return text.getvalue()


def decimal_comma(text):
    return text.replace(".", ",") if text.lstrip("-").replace(".", "", 1).isdecimal() else text


def padded(rows):
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows]


SAVINGS = {
    "tabs": as_text,
    "excel csv": lambda rows: as_text(padded(rows), ",", "\r\n").encode("utf-8-sig"),
    "european csv": lambda rows: as_text(rows, ";", change=decimal_comma),
    "quoted": lambda rows: as_text(rows, ",", "\r", csv.QUOTE_ALL),
    "utf-16": lambda rows: as_text(rows, end="\r\n").encode("utf-16"),
    "a title": lambda rows: as_text([["Table S2. Results, as exported"], [], *rows, [], []]),
    "upper case": lambda rows: as_text(rows, change=str.upper),
}


@each_case
def test_an_export_reads_the_same_however_it_is_saved(write, case):
    for saving, save in SAVINGS.items():
        if saving == "european csv" and case.options.get("layer") == "0.03":
            continue
        data = fsrank.read(write(save(case.rows)), **case.options)
        case.check(data, lower=saving == "upper case")


@each_case
def test_an_export_saved_as_a_workbook(tmp_path, case):
    with xlsxwriter.Workbook(path := tmp_path / "export.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(case.rows):
            sheet.write_row(at, 0, ["" if value != value else value for value in row])
    case.check(fsrank.read(path, **case.options))


@each_case
def test_a_cut_export_is_refused_or_has_only_true_values(write, case):
    text = as_text(case.rows)
    # At the end of a line, or within its last cell, no cut can be seen.
    cuts = [at for at, character in enumerate(text) if character == "\t" and 2 * at > len(text)]
    for cut in [*cuts[:: 1 + len(cuts) // 3], cuts[-1]]:
        try:
            data = fsrank.read(write(text[:cut]), **case.options)
        except InputError:
            continue
        if case.format != "qPCR results":  # where half of the replicates have another mean
            assert np.isin(data.X[~np.isnan(data.X)].round(9), case.X.round(9)).all(), text[:cut]


@pytest.mark.parametrize("name", ["diann report", "olink long", "diann 2 matrix", "maxquant lfq"])
def test_an_export_saved_as_parquet(tmp_path, name):
    case = CASES[name]
    frame = pl.read_csv(as_text(case.rows).encode(), separator="\t")
    frame.write_parquet(tmp_path / "export.parquet")
    case.check(fsrank.read(tmp_path / "export.parquet"))


def test_a_parquet_export_with_its_ids_as_the_index(tmp_path):
    case = CASES["maxquant lfq"]
    frame = pl.read_csv(as_text(case.rows).encode(), separator="\t")
    frame = frame.select(pl.exclude("Protein IDs"), "Protein IDs")
    path = tmp_path / "export.parquet"
    frame.write_parquet(path, metadata={"pandas": '{"index_columns": ["Protein IDs"]}'})
    case.check(fsrank.read(path))


@pytest.mark.parametrize("separator", ["\t", " "])
def test_an_export_saved_by_r_with_row_names(write, separator):
    header, *rows = CASES["maxquant lfq"].rows
    header = ["".join(c if c.isalnum() or c == "_" else "." for c in name) for name in header]
    rows = [[number, *row[:-1]] for number, row in enumerate(rows, 1)]
    text = as_text([header[:-1], *rows], separator, quoting=csv.QUOTE_ALL)
    CASES["maxquant lfq"].check(fsrank.read(write(text)))


@pytest.mark.parametrize("ids", ["{}", "LFQ intensity {}"])
def test_a_sheet_may_name_the_samples_or_their_columns(read, ids):
    sheet = [["sample", "class"], *zip(map(ids.format, SAMPLES), GROUPS, strict=True)]
    assert list(read(as_text(CASES["maxquant lfq"].rows), sheet=sheet).y) == GROUPS


def test_what_is_no_value_is_kept_or_named(read):
    data = read(as_text(CASES["maxquant lfq"].rows))
    assert data.var["Gene names"].to_list() == GENES
    assert data.source.left_out["REV__Q1"] == "decoys"
    assert data.source.left_out["iBAQ ill_1"] == "another quantity (iBAQ)"
    assert "decoys (1), contaminants (1), identified only by a site (1)" in " ".join(data.notes)
    report = read(as_text(diann_report()))
    assert report.var["Genes"].to_list() == GENES
    assert report.source.left_out["Q99999"] == "PG.Q.Value above 0.05"
    assert read(as_text(olink_wide())).var["LOD"].cast(float).to_list() == [0.5, 0.25, 1.5]


def test_an_unknown_layer_is_refused_with_the_choices(read):
    with pytest.raises(InputError, match="Choose from: LFQ intensity, Intensity, iBAQ"):
        read(as_text(CASES["maxquant lfq"].rows), layer="TMT")


def test_a_quantity_of_a_finer_level_has_its_own_features(read):
    data = read(as_text(diann_report()), layer="Precursor.Normalised")
    assert data.features == ["PEPTP532", "PEPMYC2", "PEPEGFR2", "PEPTP533"]
    assert data.X[3, 3] == X[3, 0] / 3


def test_a_long_table_made_from_an_export_is_pivoted(read):
    header = ["Protein.Group", "Protein.Names", "Sample", "Intensity"]
    data = read(lines(header, lambda s, f, x: [IDS[f], GENES[f], SAMPLES[s], x]))
    np.testing.assert_array_equal(data.X, X)


def test_a_line_cut_in_its_first_cell_is_refused(read):
    for name in ("maxquant lfq", "spectronaut long", "metaphlan 3"):
        with pytest.raises(InputError, match="cut short"):
            read(as_text(CASES[name].rows) + "P123")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_missing_last_line_end_is_pointed_out(read, separator):
    for case in (CASES["adat"], CASES["metaphlan 3"], CASES["rsem"]):
        text = as_text(case.rows, separator)
        case.check(data := read(text[:-1]))
        assert "cut short" in " ".join(data.notes)
        assert "cut short" not in " ".join(read(text).notes)


def test_a_list_that_excel_broke_is_pointed_out(read):
    header, first, *others = CASES["maxquant 1.3"].rows
    rest = ";".join(map(str, range(9000, 9030)))
    data = read(as_text(padded([header, first, [], [rest], *others])))
    np.testing.assert_array_equal(data.X[:, ~np.isnan(data.X).all(axis=0)], X)
    assert any("too long for Excel" in note for note in data.notes)


@pytest.mark.parametrize("name", ["proteome discoverer", "fragpipe", "nanostring"])
def test_added_rows_of_units_and_totals_are_no_features(read, name):
    header, *rows = CASES[name].rows
    total = ["Total", *("" if isinstance(value, str) else 9e6 for value in rows[0][1:])]
    CASES[name].check(read(as_text(padded([header, ["(units)"], *rows, total]))))


def test_both_signals_may_have_spaces_between_thousands(read):
    case = CASES["signals as {} Methylated Signal"]
    text = as_text(case.rows, change=lambda cell: cell.replace("76000", "76 000"))
    assert "176 000" in text
    case.check(read(text))


def test_blocks_that_a_user_added_are_asked_about(read):
    ids = [("gene_id", IDS), ("transcript_id(s)", GENES)]
    rows = table(*ids, *block("{}_count", COUNTS), *block("{}_TPM"))
    with pytest.raises(InputError, match="Which holds the values"):
        read(rows)
    np.testing.assert_array_equal(read(rows, layer="TPM").X, X)
    assert len(read(rows, layer="all").X) == 8


def test_lines_that_disagree_are_refused(read):
    rows = CASES["spectronaut long"].rows
    with pytest.raises(InputError, match="well_2 has several lines for P00533"):
        read(as_text([*rows, [*rows[-1][:-1], 5]]))


def test_olink_controls_of_one_name_are_several_samples(read):
    rows = olink_long()
    control = [["PC", "PLATE_CONTROL", *row[2:-1], ""] for row in rows[1:7]]
    data = read(as_text(rows + control))
    np.testing.assert_array_equal(data.X, np.vstack([LOGS, LOGS[:2]]))


def test_short_lines_are_missing_values_only_if_they_are_the_rule(read):
    rows = table(*DIANN, *block("{}"))
    short = [rows[0], rows[1][:-1], rows[2][:-2], rows[3]]
    assert np.isnan(read(as_text(short)).X).sum() == 3
    for damaged in (as_text([*rows[:3], rows[3][:-1]]), as_text([*short[:3], rows[3][:-1]])[:-1]):
        with pytest.raises(InputError, match="cut short"):
            read(damaged)


@pytest.mark.parametrize(
    ("header", "advice"),
    [
        ("Name Length EffectiveLength TPM NumReads", "one sample"),
        ("gene_id length effective_length expected_count TPM", "one sample"),
        ("#clade_name NCBI_tax_id relative_abundance a b", "merge_metaphlan_tables"),
        ("Modified.sequence Leading.razor.protein Raw.file Intensity Score", "proteinGroups.txt"),
        ("Protein.IDs Score Peptides Intensity id", "no columns for the samples"),
        ("R.FileName PG.ProteinGroups PG.Qvalue PG.Cscore PG.Pvalue", "PG.Quantity"),
        ("ID_REF a.Signal_A a.Signal_B b.Signal_B b.Detection", "no column of unmethylated"),
    ],
)
def test_a_tools_other_files_are_refused_with_advice(read, header, advice):
    with pytest.raises(InputError, match=advice):
        read([header.split(), *([name, 1, 2, 3, 4] for name in IDS)])


@pytest.mark.parametrize(
    "features",
    [
        ["Glucose peak area", "Lactate peak area", "Urea peak area"],
        ["Intensity A", "Intensity B", "Intensity C"],
        ["Signal A", "Signal B", "Detection"],
        ["Type E", "Header", "Seq"],
        ["k__Bacteria;p__A", "k__Bacteria;p__A;c__B", "k__Bacteria;p__A;c__C"],
    ],
)
def test_a_plain_table_with_like_names_is_no_export(read, features):
    data = read(table(("id", SAMPLES), ("class", GROUPS), *block("{}", X.T, features)))
    assert data.source.format == "text with commas"
    np.testing.assert_array_equal(data.X, X)


@pytest.mark.parametrize("name", ["maxquant lfq", "diann report", "adat", "olink long"])
def test_the_limits_hold(read, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_SAMPLES", 3)
    with pytest.raises(InputError, match="the limit is 3"):
        read(as_text(CASES[name].rows))
    monkeypatch.setattr(limits, "MOST_CELLS", 10)
    with pytest.raises(InputError, match="at least"):
        read(as_text(CASES[name].rows))
