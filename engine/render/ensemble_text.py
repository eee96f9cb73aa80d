"""An ensemble as text: its trees one below the other, each under its round's figures, and as JSON."""

import json
from collections.abc import Iterator

from ..explain.ensembles.account import Account
from ..learn.ensembles.boosting import Boosted
from ..messages import Message
from .tree_text import as_json, indented
from .writer import Writer


def rounds_as_text(account: Account, write: Writer) -> Iterator[str]:
    def heading(name: Message, number: int) -> str:
        lines = account.figures(number)
        figures = tuple(Message("practice.substituted", symbol=line.symbol, working=line.result) for line in lines)
        return write("ensemble.figures", of=name, figures=figures) if figures else write.message(name)

    yield heading(account.run.ensemble.plan.words("name"), 0)
    for number, tree in enumerate(account.run.ensemble.trees, 1):
        yield from ("", heading(Message("ensemble.round_of", number=number, count=account.run.n_rounds), number))
        yield from indented(tree, write)


def rounds_as_json(account: Account) -> str:
    """Each round has its figures under their quantities' names, and the fields of a single tree."""
    ensemble, plan = account.run.ensemble, account.run.ensemble.plan
    head: dict[str, object] = {"ensemble": plan.kind, "settings": {name: getattr(plan, name) for name in plan.settings}}
    if isinstance(ensemble, Boosted):
        classes = ensemble.data.classes
        head |= {"start": ensemble.start, "positive": classes[ensemble.positive] if classes else None}

    def one(number: int) -> str:
        figures = {"round": number, **{line.symbol.quantity: line.value for line in account.figures(number)}}
        return f"{json.dumps(figures)[:-1]}, {as_json(ensemble.trees[number - 1])[1:]}"

    rounds = ", ".join(map(one, range(1, account.run.n_rounds + 1)))
    return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "rounds": [{rounds}]}}'
