"""The p2pfleet protocol. Pure Python: no sockets, files or clocks; randomness is an argument."""
