"""The single cohorts of the public studies, as datasets of the starter knowledge base."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from fsrank.data.problem import Problem, prepare
from fsrank.io.arrays import as_dataset


@dataclass(frozen=True)
class Cohort:
    study: str
    label: str
    cohort: str | None = None
    """None takes all samples of the study."""
    batch: str | None = None
    subject: str | None = None

    @property
    def name(self) -> str:
        return "_".join(filter(None, [self.study, self.cohort])).lower().replace("-crc", "")

    def problem(self, shared: Path) -> Problem:
        folder = shared / "studies" / self.study
        samples = pl.read_csv(folder / "samples.csv", infer_schema=False)
        if self.cohort:
            samples = samples.filter(cohort=self.cohort)
        samples = samples.drop_nulls(self.label)
        matrix = pl.read_parquet(folder / "matrix.parquet")
        rows = samples.select("sample").join(matrix, on="sample", maintain_order="left")
        data = as_dataset(
            rows.drop("sample").to_numpy().astype(np.float64),
            samples[self.label].to_numpy(),
            batches=self.batch and samples[self.batch].to_numpy(),
            subjects=self.subject and samples[self.subject].to_numpy(),
            study=self.study,
        )
        return prepare(replace(data, name=self.name))


def _each(study: str, label: str, cohorts: str) -> list[Cohort]:
    return [Cohort(study, label, cohort) for cohort in cohorts.split()]


# FR-CRC, NCI and Duke are missing, since the other corpora have their patients.
COHORTS = (
    *_each("aml_subtype", "subtype", "GSE6891 GSE17855 GSE13159"),
    *_each("breast_er", "er_status", "SCANB TCGA"),
    *_each("breast_metabric", "er_ihc", "2 4 5"),
    *_each("crc_metagenomes", "diagnosis", "AT-CRC CN-CRC DE-CRC US-CRC"),
    *_each("melanoma_response", "response", "Gide Hugo Liu Nathanson Riaz VanAllen"),
    Cohort("batch_autism", "diagnosis", batch="batch"),
    Cohort("batch_digester", "phenol", batch="batch", subject="reactor"),
    Cohort("bladder_imvigor210", "response"),
)
SHARED_PATIENTS = {
    "breast_er": ("dataset_breast_sotiriou", "dataset_breast_west"),
    "crc_metagenomes": ("metaml_colorectal",),
}
"""By study: the datasets of other corpora that belong to it."""
