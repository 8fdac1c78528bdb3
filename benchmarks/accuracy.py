"""`AutoClassifier` beside tuned ridge, elastic net and forest, on the same untouched folds."""

from functools import partial

import polars as pl
from peers import Contender, compared, ensemble, in_r, peer_arguments, print_means


def main() -> None:
    arguments = peer_arguments(__doc__).parse_args()
    contenders: dict[str, Contender] = {"ensemble": ensemble}
    for peer in ("ridge", "elastic_net", "forest"):
        contenders[peer] = partial(in_r, rscript=arguments.rscript, peer=peer)
    table = compared(contenders, arguments)
    lead = pl.col("gmean").first().over("set") - pl.col("gmean")
    error = pl.std("lead") / pl.len().sqrt()
    print_means(table.with_columns(lead=lead), pl.mean("lead"), error.alias("standard error"))


if __name__ == "__main__":
    main()
