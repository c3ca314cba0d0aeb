"""A watcher or a projector on the simulated network."""

from p2pfleet.model.projector import Projector
from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.start.plans import JoinPlan
from p2pfleet.start.watch import watch_one
from p2pfleet.store.disk import Disk
from p2pfleet.store.watched_records import WatchedRecords
from tests.app.simulation.people import Person


class Onlooker(Person):
    def __init__(self, scene, number=0):
        super().__init__(scene.air, scene.red.store.home.parent, f"Eye{number}", f"10.2.0.{number}")
        self.projector, self.watched = Projector(self.store.home), None
        self.plan = JoinPlan(((scene.red.card.ip, DEFAULT_PORT),))

    def tell(self, watched, event):
        self.watched = watched
        self.events.append(event)

    def watch(self):
        watching = watch_one(self.machine, self.card, self.plan, self, self.tell, None, None)
        return self.launch(watching)

    def watch_all(self):
        self.disk = Disk()
        self.kept = WatchedRecords(self.store.home / "seen", self.disk)
        self.projector = Projector(self.store.home, self.kept)
        self.projector.on_event = self.tell
        return self.launch(self.projector.run(self.machine, self.card))
