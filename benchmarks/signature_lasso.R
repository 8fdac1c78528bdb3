# glmnet's lasso with class weights, at the last penalty that leaves it at most `size` features.
# Arguments: a folder that benchmarks/signature.py wrote, the size, and glmnet's type.multinomial.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
size <- as.integer(arguments[2])

# A row for each sample: its class, then the fold that tests it in each repeat.
design <- as.matrix(read.table(file.path(folder, "design.txt")))
y <- factor(design[, 1])
values <- file.path(folder, "values.bin")
X <- matrix(readBin(values, "double", file.size(values) / 8), length(y), byrow = TRUE)

held_out <- function(train) {
  fit <- glmnet(
    X[train, ], y[train],
    weights = 1 / as.numeric(table(y[train])[y[train]]),
    family = if (nlevels(y) == 2) "binomial" else "multinomial",
    type.multinomial = arguments[3], dfmax = size + 5, pmax = ncol(X)
  )
  penalty <- fit$lambda[max(which(fit$df <= size))]
  given <- matrix(predict(fit, X[!train, ], s = penalty, type = "response"), sum(!train))
  if (nlevels(y) == 2) cbind(1 - given, given) else given
}

out <- file(file.path(folder, "probabilities.bin"), "wb")
for (column in 2:ncol(design)) {
  probabilities <- matrix(0, length(y), nlevels(y))
  for (fold in unique(design[, column])) {
    train <- design[, column] != fold
    probabilities[!train, ] <- suppressWarnings(held_out(train))
  }
  writeBin(as.vector(t(probabilities)), out)
}
close(out)
