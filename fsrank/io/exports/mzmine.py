"""MZmine's feature lists.

MZmine 2, and the later exports for GNPS, head a sample's columns "<file> Peak area" and so on. The
full export of MZmine 3 and 4 heads them "datafile:<file>:area". Other columns describe the feature.
"""

from dataclasses import replace

from fsrank.io.exports.declarations import Layer
from fsrank.io.exports.wide import Wide

LEGACY = Wide(
    name="MZmine",
    signs=("row(id|mz|retentiontime)", ".*peak(area|height)"),
    ids=("row ID", "row m/z & row retention time"),
    layers=(Layer("area", "{} Peak area"), Layer("height", "{} Peak height")),
    details=r".+[\s.](Peak|Feature)[\s.](?!area$|height$).+",
)

FULL = replace(
    LEGACY,
    signs=("datafile.*(area|height)",),
    ids=("id", "mz & rt"),
    layers=(Layer("area", "datafile {} area"), Layer("height", "datafile {} height")),
    details="datafile(?!.*[:.](area|height)$).*",
)
