"""One sitting: its state, who has the keyboard, what they are told, and what they may do."""
