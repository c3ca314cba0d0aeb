"""The full screen, built on Textual. Screens draw state and send intentions; nothing more."""
