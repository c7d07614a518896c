"""Results as FHIR R4 bundles, for a health record."""
