# Held-out probabilities of glmnet and ranger, as a skilled analyst would run them.
# Arguments: a folder that benchmarks/peers.py wrote, and the name of a peer below.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
set.seed(0)

# A row for each sample: its class, its subject, then the fold that tests it in each repeat.
design <- as.matrix(read.table(file.path(folder, "design.txt")))
y <- factor(design[, 1])
subjects <- design[, 2]
values <- file.path(folder, "values.bin")
X <- matrix(readBin(values, "double", file.size(values) / 8), length(y), byrow = TRUE)
colnames(X) <- paste0("x", seq_len(ncol(X)))
family <- if (nlevels(y) == 2) "binomial" else "multinomial"

class_weights <- function(train) 1 / as.numeric(table(y[train])[y[train]])

probabilities <- function(fit, new, penalty) {
  given <- matrix(predict(fit, new, s = penalty, type = "response"), nrow(new))
  if (nlevels(y) == 2) cbind(1 - given, given) else given
}

# Five inner folds that keep subjects whole and spread each class choose the penalty.
tuned <- function(known, new, train, ...) {
  in_order <- unique(subjects[train][order(y[train], runif(sum(train)))])
  folds <- match(subjects[train], in_order) %% 5 + 1
  # glmnet refuses a class of one sample, so each sample stands twice, in the same fold.
  rows <- rep(seq_len(sum(train)), if (min(table(y[train])) < 4) 2 else 1)
  fit <- cv.glmnet(
    known[rows, ], y[train][rows],
    weights = class_weights(train)[rows], foldid = folds[rows], family = family, nlambda = 30, ...
  )
  probabilities(fit, new, "lambda.min")
}

lasso <- function(train, multinomial, size = 10) {
  fit <- glmnet(
    X[train, ], y[train],
    weights = class_weights(train), family = family,
    type.multinomial = multinomial, dfmax = size + 5, pmax = ncol(X)
  )
  probabilities(fit, X[!train, ], fit$lambda[max(which(fit$df <= size))])
}

peers <- list(
  # Ridge gives the same fit on the standardised features' principal components, and sooner.
  ridge = function(train) {
    spreads <- apply(X[train, ], 2, sd)
    scaled <- scale(X, colMeans(X[train, ]), ifelse(spreads > 0, spreads, Inf))
    rotated <- scaled %*% svd(scaled[train, ], nu = 0)$v
    tuned(
      rotated[train, ], rotated[!train, ], train,
      alpha = 0, standardize = FALSE, lambda = 10^seq(3, -2.5, length.out = 20)
    )
  },
  elastic_net = function(train) tuned(X[train, ], X[!train, ], train, alpha = 0.5),
  forest = function(train) {
    fit <- ranger::ranger(x = X[train, ], y = y[train], probability = TRUE, num.threads = 1)
    votes <- predict(fit, X[!train, ], num.threads = 1)$predictions[, levels(y)]
    votes <- sweep(votes, 2, table(y[train]), "/")
    votes / rowSums(votes)
  },
  lasso_10 = function(train) lasso(train, "ungrouped"),
  grouped_lasso_10 = function(train) lasso(train, "grouped")
)

out <- file(file.path(folder, "probabilities.bin"), "wb")
for (column in 3:ncol(design)) {
  held_out <- matrix(0, length(y), nlevels(y))
  for (fold in unique(design[, column])) {
    train <- design[, column] != fold
    held_out[!train, ] <- suppressWarnings(peers[[arguments[2]]](train))
  }
  writeBin(as.vector(t(held_out)), out)
}
close(out)
