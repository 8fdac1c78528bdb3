"""A subflow for each stage, with a task for each dataset."""

from dataclasses import dataclass

from prefect import flow

from fsrank.errors import listing
from fsrank.flows import history, tasks
from fsrank.repository.jobs import steps
from fsrank.repository.jobs.request import Request
from fsrank.repository.store.failures import Work


@dataclass(frozen=True)
class Stage:
    name: str
    description: str
    step: steps.Step
    fits_cluster: bool = True

    def __call__(self, request: Request, works: list[Work]) -> None:
        """Run the subflow, unless it has nothing to do."""
        if not works:
            return
        names = listing((work.name or "metamodels" for work in works), most=3)
        history.name_run(names)

        # The work is no parameter, since Prefect stores those and limits their size.
        @flow(name=self.name, description=self.description, persist_result=False)
        def subflow() -> None:
            if request.dask and self.fits_cluster:
                tasks.run_on_cluster(self.step, request, works)
            else:
                tasks.run_here(self.step, request, works)

        subflow.with_options(flow_run_name=lambda: f"{self.name} {names}")()


ingest = Stage("ingest", "Read new and changed files.", steps.ingest, fits_cluster=False)
characterise = Stage("characterise", "Compute the metafeatures.", steps.characterise)
score = Stage("score", "Cross-validate every selector and classifier.", steps.score)
retrain = Stage("retrain", "Train and evaluate the metamodels.", steps.retrain, fits_cluster=False)
key_features = Stage("key features", "Find the key features.", steps.find_key_features)
