from grader.exercise import Exercise

EXERCISE = Exercise("forget-bias", 3, ("set_forget_bias", "train_lstm"), "FORGET_BIAS_CONCLUSION")
