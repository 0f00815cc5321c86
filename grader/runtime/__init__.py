"""What runs inside a worker, beside a learner's code. It knows no exercise, target or threshold."""
