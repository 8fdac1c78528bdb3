"""MaxQuant's proteinGroups.txt, peptides.txt and site tables.

A row is a protein group, a peptide or a site, and each quantity has a block of columns such as
"LFQ intensity <sample>". A + marks decoys, contaminants and groups seen only by a modified site.
Zero means that nothing was quantified.
"""

import re

from fsrank.data.kinds import Kind
from fsrank.errors import counted
from fsrank.io.exports.declarations import Flag, Layer, Refused
from fsrank.io.exports.marking import leave_out
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

IDS = ("Protein IDs", "Majority protein IDs", "Protein & Position", "Sequence & Modifications")
# Where the column of flags has been deleted, the ids still show them.
FLAGS = (
    Flag("decoys", ("Reverse", "Decoy", "Protein IDs"), r"\+|true|REV__.*"),
    Flag(
        "contaminants", ("Potential contaminant", "Contaminant", "Protein IDs"), r"\+|true|CON__.*"
    ),
    Flag("identified only by a site", ("Only identified by site",), r"\+|true"),
)


def _finish(table: Table, page: Page) -> None:
    _drop_totals(table)
    _note_broken_rows(table)


def _note_broken_rows(table: Table) -> None:
    """Excel cuts a very long list of ids, and puts the rest below an empty row.

    Like any row with no value, both stay as empty features, which no analysis uses.
    """
    rows = table.rows
    below_gaps = (row + 1 for row in rows.unnamed.tolist() if row + 1 < len(rows.kept))
    rests = [row for row in below_gaps if re.fullmatch(r"\d*(;\d+){20,};?", rows.name(row))]
    rows.kept[[row - 1 for row in rests]] = True
    if rests:
        table.notes.append(
            f"Found {counted(len(rests), 'row')} with only the rest of a list that was too long "
            "for Excel. The row above each may have lost its last cells, so prefer MaxQuant's own "
            "file."
        )


def _drop_totals(table: Table) -> None:
    """Beside "1 setA" and "L setA" stand the sums "1", "L" and "setA"."""
    names = table.columns.names or []
    samples = {at: names[at] for at, kept in enumerate(table.columns.kept) if kept}
    pairs = (re.fullmatch(r"(\d+|[LMH])[ .](.+)", name, re.I) for name in samples.values())
    channels: dict[str, set[str]] = {}
    for channel, experiment in (pair.groups() for pair in pairs if pair):
        channels.setdefault(experiment, set()).add(channel)
    totals = {name for each, its in channels.items() if len(its) > 1 for name in (each, *its)}
    leave_out(table.columns, [at for at, name in samples.items() if name in totals], "a summary")


EVIDENCE = Refused(
    signs=("rawfile", "leadingrazorprotein|precursorintensity|scannumber", "modifiedsequence"),
    advice="This is MaxQuant's list of spectra or peptide evidence. Give proteinGroups.txt or "
    "peptides.txt from the same folder.",
)

TABLE = Wide(
    name="MaxQuant",
    signs=(
        "(majority)?proteinids|leadingrazorprotein|positionswithinproteins|proteingroupids"
        "|genenames|fastaheaders",
        "(lfq|reporter)intensity.*|intensity.*|ibaq.*|ratio[hm][lm].*",
    ),
    ids=(*IDS, "Sequence", "Gene names"),
    layers=(
        Layer("LFQ intensity", "LFQ intensity {}"),
        Layer("Reporter intensity corrected", "Reporter intensity corrected {}"),
        Layer("Reporter intensity", "Reporter intensity(?: not corrected)? {}"),
        *(
            Layer(f"Ratio {up}/{down}{how}", f"Ratio {up} {down}{how} {{}}")
            for how in (" normalized", "")
            for up, down in ("HL", "ML", "HM")
        ),
        Layer("Intensity", "Intensity {}"),
        Layer("iBAQ", "iBAQ {}"),
        Layer("Top3", "Top3 {}"),
        Layer("MS/MS count", "MS MS count {}", Kind.COUNTS),
    ),
    annotation="iBAQ peptides|Ratio [HM] [LM] normalized|Gene names|Protein names",
    details=r".*___\d|Reporter intensity count.*|Ratio mod base.*|Occupancy.*"
    "|Ratio [HM] [LM] (variability|count|iso count|type|unmod|localized|nmods).*"
    "|((Razor )?unique )?peptides .+|Sequence coverage .*[a-z0-9].*|Identification type.*"
    "|(Experiment|Fraction|Localization prob|Score diff|Score|PEP)[.\\s_].+"
    "|(Mod )?Peptide (IDs|is razor|sequences)|Evidence IDs|MS MS IDs|Best MS MS|.* site IDs",
    flags=FLAGS,
    zero_is_missing=True,
    finish=_finish,
)
