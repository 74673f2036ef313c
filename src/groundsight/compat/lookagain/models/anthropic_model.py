from groundsight.compat.lookagain.models.factory import AnthropicVLMModel

__all__ = ["AnthropicVLMModel"]
