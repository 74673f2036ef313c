from groundsight.compat.lookagain.judge.factory import GeminiJudge

__all__ = ["GeminiJudge"]
