from grader.exercise import Exercise

EXERCISE = Exercise("gru", 1, ("make_windows", "train_forecaster"), "GRU_CONCLUSION")
