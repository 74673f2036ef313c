from groundsight.compat.lookagain.models.factory import GeminiVLMModel

__all__ = ["GeminiVLMModel"]
