"""From trials to a `Specimen`: how this one robot differs from its description."""
