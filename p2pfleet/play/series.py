from p2pfleet.play.context import Machine, Side, Terms


def Series(machine: Machine, side: Side, terms: Terms | None) -> Terms | None:
    return terms
