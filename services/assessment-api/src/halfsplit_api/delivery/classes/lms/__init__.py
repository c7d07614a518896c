"""LTI 1.3. A course is a class, a link is an assignment, and a learner is a pupil."""
