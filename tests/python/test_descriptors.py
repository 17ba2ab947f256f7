"""What the module takes from the ops' descriptors."""

import inspect
import typing

import sylvite
from sylvite import _native


def literals_in(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [word for part in typing.get_args(annotation) for word in literals_in(part)]


def test_annotations_list_the_words_of_the_library():
    for op, options in _native.option_words().items():
        for option, words in options.items():
            function = "pool_with_indices" if option == "indexing" else op
            parameters = inspect.signature(getattr(sylvite, function)).parameters
            offered = [word for word in words if word != "given"]
            synonym = {("pool", "kind"): "avg", ("reduce", "op"): "average"}.get((op, option))
            listed = [
                word for word in literals_in(parameters[option].annotation) if word != synonym
            ]
            assert listed == offered, (op, option)
