from groundsight.compat.lookagain.models.factory import OpenAIVLMModel

__all__ = ["OpenAIVLMModel"]
