"""Commitments, signed entries and the referee: what makes a match provable."""
