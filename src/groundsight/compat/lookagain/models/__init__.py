from groundsight.compat.lookagain.models.base import BaseVLMModel
from groundsight.compat.lookagain.models.factory import OpenAIVLMModel

__all__ = ["BaseVLMModel", "OpenAIVLMModel"]
