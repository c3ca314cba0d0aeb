"""A finished match to step through, with the review of each shot."""

from p2pfleet.model.replay.model import ReplayModel as ReplayModel
