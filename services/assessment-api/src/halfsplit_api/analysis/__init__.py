"""What is made of results: reports, history, norms, calibrations and exports."""
