"""A job as it travels to another process, which has its tables already."""

from dataclasses import dataclass

from pukeko.core.errors import SpecError, reason_for
from pukeko.core.monitor import collected_notes, note
from pukeko.core.threads import threads
from pukeko.data.table import Table
from pukeko.evaluation.running import Answers, Job
from pukeko.roles.building import build
from pukeko.roles.splits import Fold
from pukeko.workbench.runners.keys import key_of


@dataclass(frozen=True)
class Reply:
    answers: Answers | None
    notes: list[str]
    error: str = ""

    def opened(self) -> Answers:
        for text in self.notes:
            note(text)
        if self.answers is None:
            raise SpecError(self.error)
        return self.answers


@dataclass(frozen=True)
class Request:
    spec: str
    key: str
    fold: Fold
    number: int

    @classmethod
    def of(cls, job: Job) -> "Request":
        return cls(str(job.model), key_of(job.model), job.fold, job.number)

    def reply(self, training: Table, testing: Table) -> Reply:
        try:
            with threads(1), collected_notes() as notes:
                model = build(self.spec)
                if key_of(model) != self.key:
                    raise SpecError(
                        "A worker has other versions of pukeko, its plugins or its libraries. "
                        "Install the same there."
                    )
                return Reply(Job(model, self.fold, self.number, training, testing).run(), notes)
        except Exception as error:
            return Reply(None, [], reason_for(error))
