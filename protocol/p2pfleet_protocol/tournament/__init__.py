"""The rules of a tournament, with no I/O.

What anyone can check is in `log`, `state`, `table` and `evidence`. `schedule` pairs the players.
`organiser` runs the event: `switchboard` lets players in, `attendance` knows who is there,
`matches` and `relay` carry the moves, `intermission` waits between rounds, and `stopwatch` keeps
the time. `client` is a player's side.
"""
