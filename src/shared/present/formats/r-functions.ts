/** The functions that an exported R script may call, by name. A script defines only those that it uses. */
export const R_FUNCTIONS = {
  curve_column: `# One column of a natural cubic spline.
curve_column <- function(x, lower, knot, upper) {
  cube <- function(at) pmax(0, x - at)^3
  width <- upper - lower
  ((cube(lower) * (upper - knot) + cube(upper) * (knot - lower)) / width - cube(knot)) / width^2
}`,

  unit_mean: `unit_mean <- function(x, unit) ave(x, unit, FUN = function(each) mean(each, na.rm = TRUE))`,

  time_blocks: `# Blocks of consecutive rows, as many as the square root of their number.
time_blocks <- function(d) floor((seq_len(nrow(d)) - 1) * ceiling(sqrt(nrow(d))) / nrow(d))`,

  multinom_sandwich: `multinom_sandwich <- function(fit, x, cluster = NULL) {
  scores <- do.call(cbind, lapply(seq_along(fit$lev)[-1], function(k) residuals(fit)[, k] * cbind(1, as.matrix(x))))
  if (!is.null(cluster)) {
    scores <- rowsum(scores, cluster)
    scores <- scores * sqrt(nrow(scores) / (nrow(scores) - 1))
  }
  vcov(fit) %*% crossprod(scores) %*% vcov(fit)
}`,

  laplace: `# A random intercept by the Laplace approximation, as lme4::glmer, for any family's log-likelihood.
laplace <- function(family, x, unit) {
  x <- scale(x)
  unit <- as.integer(factor(unit))
  terms <- seq_len(ncol(x))
  deviance <- function(p) {
    own <- p[-terms]
    fixed <- drop(x %*% p[terms]) + own[2]
    by_unit <- function(z, shift = 0) drop(rowsum(family$logl(fixed + own[1] * z[unit] + shift, own[-(1:2)]), unit))
    z <- numeric(max(unit))
    for (step in 1:100) {
      here <- by_unit(z)
      up <- by_unit(z, 0.002)
      down <- by_unit(z, -0.002)
      curvature <- 1 + own[1]^2 * (2 * here - up - down) / 0.002^2
      change <- (own[1] * (up - down) / 0.004 - z) / curvature
      if (!all(is.finite(change) & curvature > 0)) return(Inf)
      if (max(abs(change)) < 1e-8) break
      z <- z + pmax(-1, pmin(1, change)) / max(1, abs(own[1])) ^ (abs(change) > 0.1)
    }
    sum(z^2 + log(curvature) - 2 * here)
  }
  best <- optim(c(0 * terms, 0.5, family$start), deviance, method = "BFGS", hessian = TRUE,
    control = list(fnscale = nrow(x), reltol = 1e-12, maxit = 1000))
  back <- family$size / attr(x, "scaled:scale")
  list(coefficients = back * best$par[terms], unit_sd = family$size * abs(best$par[ncol(x) + 1]),
    covariance = outer(back, back) * MASS::ginv(best$hessian / 2)[terms, terms])
}`,

  count_family: `count_family <- function(y) list(size = 1, start = c(log(mean(y)), 0),
  logl = function(eta, extra) dnbinom(y, size = exp(extra), mu = exp(eta), log = TRUE))`,

  ordinal_family: `ordinal_family <- function(y) {
  k <- as.integer(factor(y))
  cuts <- qlogis(cumsum(tabulate(k))[-max(k)] / length(k))
  list(size = 1, start = c(-cuts[1], log(diff(cuts))), logl = function(eta, extra) {
    cuts <- c(-Inf, 0, cumsum(exp(extra)), Inf)
    log(plogis(cuts[k + 1] - eta) - plogis(cuts[k] - eta))
  })
}`,

  censored_family: `# The side is 1 at the upper limit, -1 at the lower, and otherwise 0.
censored_family <- function(y, side) {
  z <- drop(scale(y))
  list(size = sd(y), start = c(0, 0), logl = function(eta, extra)
    ifelse(side == 0, dnorm(z, eta, exp(extra), log = TRUE), pnorm(side * (eta - z) / exp(extra), log.p = TRUE)))
}`,

  coefficient_rows: `coefficient_rows <- function(effect, terms, estimates, covariance, units = 1, levels = NA) {
  level <- rep(levels, each = length(terms))
  at <- match(if (length(levels) > 1) paste(level, terms, sep = ":") else terms, names(estimates))
  data.frame(effect, level, term = terms, estimate = unname(estimates[at]) / units,
    se = unname(sqrt(diag(as.matrix(covariance)))[at]) / units)
}`,

  joint_rows: `# From standard deviations back to the units of the data.
joint_rows <- function(fit, d) {
  rows <- subset(lavaan::parameterEstimates(fit), op == "~")
  back <- unname(sapply(d, sd)[rows$lhs] / sapply(d, sd)[rows$rhs])
  data.frame(effect = rows$lhs, level = NA, term = rows$rhs, estimate = rows$est * back, se = rows$se * back)
}`,
}
