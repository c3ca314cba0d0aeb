"""Pairing by code, then an encrypted, reliable stream over datagrams. It carries bytes."""
