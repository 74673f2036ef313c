from groundsight.compat.lookagain.judge.base import BaseJudge
from groundsight.compat.lookagain.judge.factory import OpenAIJudge

__all__ = ["BaseJudge", "OpenAIJudge"]
