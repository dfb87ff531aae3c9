"""The race's events for --device cuda."""

import json

from events_training import NAMES, ROUNDED_GAPS, disagreement, our_trainee, save_plan, their_trainee
from results import Row
from venue import Venue, alternate, asking, column, per_second

RECIPE_REPLIES = 64


def step(venue: Venue, size: str, compiled: bool) -> list[Row]:
    """Race a training step against PyTorch's, and against the most that the card can multiply."""
    ours, multiplier = our_trainee(venue, size), venue.theirs("side_torch.py")
    plan, n = save_plan(venue, ours, venue.rounds), venue.course.product
    layout = multiplier.ask("choose", plan=plan, model=venue.model(size))["layout"]
    modes = ["eager", "compiled"] if compiled else ["eager"]
    rivals = [their_trainee(venue, size, plan, layout, mode) for mode in modes]
    sides = [asking(multiplier, "multiply", count=n), ours.step, *(rival.step for rival in rivals)]
    products, our_steps, *their_steps = alternate(sides, venue.rounds)

    (name, title), rows = NAMES[size], []
    for mode, steps in zip(modes, their_steps, strict=True):
        gap = disagreement(our_steps, steps, *ROUNDED_GAPS)
        venue.notes.append(f"{title}, {mode}: losses within {gap:.0e}.")
        work = f"Training step, {title}, against PyTorch {mode}"
        speeds = per_second(our_steps, "tokens"), per_second(steps, "tokens")
        target = "≥ 1" if (size, mode) == ("gpt2", "compiled") else ""
        rows.append(Row(f"{name}/{mode}", work, "tokens/s", *speeds, target))
    flops = zip(column(their_steps[0], "flops"), column(our_steps), strict=True)
    useful = [count / seconds / 1e12 for count, seconds in flops]
    peak = [2 * n**3 / seconds / 1e12 for seconds in column(products)]
    work = f"Training step, {title}, against the card's peak in one large product"
    return [*rows, Row(f"{name}/limit", work, "TFLOP/s", useful, peak, "")]


def recipe(venue: Venue) -> list[Row]:
    ours, theirs = our_trainee(venue, "gpt2"), venue.theirs("side_transformers.py")
    plan = save_plan(venue, ours, venue.rounds)
    theirs.ask("recipe", plan=plan, model=venue.model("gpt2"), replies=RECIPE_REPLIES)
    a, b = alternate([ours.step, asking(theirs, "step")], venue.rounds)
    work = "User replies trained, GPT-2 small, against the published recipe in `transformers`"
    speeds = per_second(a, "replies"), per_second(b, "replies")
    return [Row("recipe", work, "a second", *speeds, "≥ 8")]


def adapt(venue: Venue) -> list[Row]:
    """Race whole episodes in running processes, as an evaluation takes them."""
    model, support = venue.model(), venue.unseen["ten"]
    steps = json.loads((model / "config.json").read_bytes())["settings"]["adapt"]["steps"]
    ours, theirs = venue.ours(), venue.theirs("side_torch.py")
    ours.ask("load", path=model)
    sides = [
        asking(ours, "episode", path=support, count=steps),
        asking(theirs, "episode", model=model, support=support),
    ]
    a, b = ([1 / s for s in column(side)] for side in alternate(sides, venue.rounds))
    work = "Adapting `small` to ten dialogues, against PyTorch eager"
    return [Row("adapt", work, "episodes/s", a, b, "≥ 3")]
