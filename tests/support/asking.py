"""Shorthand for putting requests to a model."""

from PIL import Image

from groundsight.core.picture import Picture
from groundsight.models import Request


def square(colour, size=(32, 32)):
    return Picture(Image.new("RGB", size, colour))


def questions(count):
    return [Request([f"question {number}"]) for number in range(count)]


def ask_all(model, requests):
    replies = dict(model.ask(requests))
    return [replies[position] for position in range(len(requests))]


def ask(model, *parts, **fields):
    return ask_all(model, [Request(parts or ["Hello?"], **fields)])[0]
