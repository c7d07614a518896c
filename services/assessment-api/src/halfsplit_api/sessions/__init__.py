"""The step log, results and their revisions, slots, passes and deadlines."""
