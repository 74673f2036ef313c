from groundsight.compat.lookagain.models.factory import HTTPVLMModel

__all__ = ["HTTPVLMModel"]
