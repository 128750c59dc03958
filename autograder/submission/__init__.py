"""What students hand in: read within limits, and matched to assignments. None of it is run here."""
