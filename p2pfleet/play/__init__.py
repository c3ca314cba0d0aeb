"""The event loops of a seat, a watcher and a tournament, and the channels that they use."""
