from groundsight.compat.lookagain.judge.factory import OpenAIJudge

__all__ = ["OpenAIJudge"]
