from groundsight.compat.lookagain.judge.factory import AnthropicJudge

__all__ = ["AnthropicJudge"]
