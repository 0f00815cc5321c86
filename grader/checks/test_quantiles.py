from grader.exercise import Exercise

EXERCISE = Exercise("quantiles", 4, ("pinball_loss", "coverage", "train_quantiles"), "QUANTILES_CONCLUSION")
