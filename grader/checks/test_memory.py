from grader.exercise import Exercise

EXERCISE = Exercise("memory", 2, ("make_sign_batch", "train_memory"), "MEMORY_CONCLUSION")
