"""Commitments, signed entries and the referee: what makes a match provable.

Start at `referee`. It takes entries through `chain`, and holds each seat to its word through
`commitments`. `signer` is the other side: what an honest seat says.
"""
