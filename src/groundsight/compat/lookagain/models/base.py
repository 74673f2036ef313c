from abc import ABC, abstractmethod

from PIL import Image


class BaseVLMModel(ABC):
    """Subclass it to audit a model of your own."""

    def __init__(self, model_name: str) -> None:
        self.model_name = model_name

    @abstractmethod
    def generate(self, image: Image.Image | None, prompt: str) -> str:
        """The model's reply. `image` is None when the picture is left out."""
