"""The rules stated a second time, slowly and with no code in common with the game."""


def is_legal(rules, berths):
    if [len(berth) for berth in berths] != [ship.length for ship in rules.ships]:
        return False
    for berth in berths:
        row, column = berth[0]
        across = [(row, column + i) for i in range(len(berth))]
        down = [(row + i, column) for i in range(len(berth))]
        if list(berth) not in (across, down):
            return False
        if any(r not in range(rules.rows) or c not in range(rules.columns) for r, c in berth):
            return False
    distances = [
        max(abs(a[0] - b[0]), abs(a[1] - b[1]))
        for i, one in enumerate(berths)
        for other in berths[:i]
        for a in one
        for b in other
    ]
    return all(distance >= (1 if rules.touching else 2) for distance in distances)


class NaiveGame:
    def __init__(self, rules, berths, first):
        self.rules, self.berths, self.shooter = rules, berths, first
        self.received = {"host": [], "guest": []}
        self.winner = None

    def afloat(self, seat):
        return [
            ship
            for ship, berth in enumerate(self.berths[seat])
            if any(square not in self.received[seat] for square in berth)
        ]

    @property
    def target(self):
        return "guest" if self.shooter == "host" else "host"

    def allowance(self):
        shots = (
            len(self.afloat(self.shooter)) if self.rules.shots == "per-ship" else self.rules.shots
        )
        return min(shots, self.rules.rows * self.rules.columns - len(self.received[self.target]))

    def fire(self, salvo):
        """Returns the hits, a word for each square, and the ships sunk."""
        target, before = self.target, self.afloat(self.target)
        self.received[target] += salvo
        words = []
        for square in salvo:
            ships = [i for i, berth in enumerate(self.berths[target]) if square in berth]
            if not ships:
                words.append("miss")
            else:
                named = self.rules.answers == "named"
                words.append(self.rules.ships[ships[0]].name if named else "hit")
        hits = len(words) - words.count("miss")
        sunk = [ship for ship in before if ship not in self.afloat(target)]
        if not self.afloat(target):
            self.winner = self.shooter
        elif not (hits and self.rules.extra_shot):
            self.shooter = target
        return hits, None if self.rules.answers == "count" else words, sunk
