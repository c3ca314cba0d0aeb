"""All that only record format 1 needs. No new match uses it, but old ones verify and resume.

A seat committed to a Merkle tree of its squares and opened one leaf for each shot. That proves less
than format 2 does: the rest waits for the reveal.
"""
