"""The models on which the lowering is judged, and the judge."""
