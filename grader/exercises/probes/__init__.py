"""What this course runs inside a worker. Learner code can read it: no target or threshold."""
