"""The wording and pictures that the screens and pages share."""
