"""A subflow for each stage, with a task for each dataset."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from prefect import flow
from prefect.exceptions import FailedRun
from prefect.states import State

from fsrank.errors import listing
from fsrank.flows import history, tasks
from fsrank.repository.jobs import backlog, steps
from fsrank.repository.jobs.request import Request
from fsrank.repository.store.failures import Work


@dataclass(frozen=True)
class Stage:
    name: str
    description: str
    step: steps.Step
    fits_cluster: bool = True

    def __call__(self, request: Request, works: list[Work]) -> tasks.Causes:
        """Run the subflow, unless it has nothing to do."""
        causes = tasks.Causes()
        if not works:
            return causes
        names = listing(dict.fromkeys(work.question or work.topic for work in works), most=3)
        history.name_run(names)
        run = tasks.run_on_cluster if request.dask and self.fits_cluster else tasks.run_here

        # The work is no parameter, since Prefect stores those and limits their size.
        @flow(name=self.name, description=self.description, persist_result=False)
        def subflow() -> State[Any] | None:
            causes.update(run(self.step, request, works))
            return tasks.ending(causes)

        with suppress(FailedRun):
            subflow.with_options(flow_run_name=lambda: f"{self.name} {names}")()
        return causes


ingest = Stage("ingest", "Read new and changed files.", steps.ingest, fits_cluster=False)
renew = Stage("renew", "Read outdated datasets from the store.", steps.renew, fits_cluster=False)
characterise = Stage("characterise", "Compute the metafeatures.", steps.characterise)
score = Stage("score", "Cross-validate every selector and classifier.", steps.score)
retrain = Stage("retrain", "Train and evaluate the metamodels.", steps.retrain, fits_cluster=False)
key_features = Stage("key features", "Find the key features.", steps.find_key_features)
analyse = Stage("analyse", "Fit and test the models, and find every effect.", steps.analyse)
pool = Stage("pool", "Pool the effects of the studies of each question.", steps.pool)
transfer = Stage("transfer", "Test each study's model on the other studies.", steps.transfer)

AFTER_INGEST = (
    (renew, backlog.to_renew),
    (characterise, backlog.to_characterise),
    (score, backlog.to_score),
    (retrain, backlog.to_retrain),
    (key_features, backlog.to_search),
    (analyse, backlog.to_analyse),
    (pool, backlog.to_pool),
    (transfer, backlog.to_transfer),
)
"""In order, each with what finds its work."""
