"""A prompt's grammar as text that k2, OpenFst or Graphviz reads."""

from clairvoix.alignment.grammar import Grammar, Move
from clairvoix.lang.prompt import Prompt


def symbols(grammar: Grammar, prompt: Prompt) -> dict[str, int]:
    """Each arc's name and number. Number 0 is epsilon, which no arc has."""
    names = dict.fromkeys(["<eps>", *(_name(move, prompt) for move in grammar.moves)])
    return {name: number for number, name in enumerate(names)}


def as_k2(grammar: Grammar, prompt: Prompt) -> str:
    """k2 has scores, and one final state that is entered on the label -1."""
    numbers, final = symbols(grammar, prompt), grammar.states
    arcs = [(m.source, m.target, numbers[_name(m, prompt)], m.weight) for m in grammar.moves]
    arcs += [(state, final, -1, weight) for state, weight in grammar.finals.items()]
    return "".join("{} {} {} {:.4f}\n".format(*arc) for arc in sorted(arcs)) + f"{final}\n"


def as_openfst(grammar: Grammar, prompt: Prompt) -> str:
    """OpenFst has costs, and starts at the first line's state."""
    numbers = symbols(grammar, prompt)
    arcs = sorted((m.source, m.target, numbers[_name(m, prompt)], -m.weight) for m in grammar.moves)
    lines = [
        f"{source} {target} {label} {label} {cost:.4f}\n" for source, target, label, cost in arcs
    ]
    return "".join(lines + [f"{state} {-weight:.4f}\n" for state, weight in grammar.finals.items()])


def as_dot(grammar: Grammar, prompt: Prompt) -> str:
    lines = ["digraph grammar {", "rankdir=LR; node [shape=circle]"]
    lines += [f"{state} [shape=doublecircle]" for state in grammar.finals]
    for move in grammar.moves:
        correct = move.sound == "word" and move.position == move.source
        style = "penwidth=3, weight=100" if correct else "color=gray50, fontsize=10"
        label = f"{_name(move, prompt)}/{move.weight:.1f}"
        lines.append(f'{move.source} -> {move.target} [label="{label}", {style}]')
    return "\n".join([*lines, "}\n"])


def _name(move: Move, prompt: Prompt) -> str:
    if move.position is None:
        return f"<{move.sound}>"
    word = "_".join(prompt[move.position].word.split())
    return f"{move.position}:{word}" + ("" if move.sound == "word" else f":{move.sound}")
