"""What this replica has counted in the current minute."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Tally:
    name: str
    limit: int
    total: int = 0  # on all replicas, as far as this one knows
    unshared: int = 0


@dataclass
class Tallies:
    minute: int = 0
    by_name: dict[str, Tally] = field(default_factory=dict)
    # Spares each step a second check of its token's signature.
    by_token: dict[str, Tally] = field(default_factory=dict)
    # Hashes of those that have worked here. Only the database can tell one from a guess.
    api_keys: set[str] = field(default_factory=set)

    def move_to(self, minute: int) -> None:
        if minute != self.minute:
            self.minute, self.by_name, self.by_token = minute, {}, {}

    def named(self, name: str, limit: int) -> Tally:
        return self.by_name.setdefault(name, Tally(name, limit))
