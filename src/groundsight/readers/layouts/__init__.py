"""The layouts of other tools' files. The first that matches a file's columns is used."""

from groundsight.readers.layouts.benchmarks import BEIR, LMMS_EVAL, VIDORE, VLMEVALKIT
from groundsight.readers.layouts.chat_logs import OPENAI
from groundsight.readers.layouts.deepeval import DEEPEVAL
from groundsight.readers.layouts.rag_tools import LLAMAINDEX, RAGAS
from groundsight.readers.layouts.replaced_tools import MAVIS, VISUAL_COT_EVAL

LAYOUTS = (
    LMMS_EVAL,
    DEEPEVAL,
    OPENAI,
    MAVIS,
    VISUAL_COT_EVAL,
    VIDORE,
    LLAMAINDEX,
    RAGAS,
    VLMEVALKIT,
    BEIR,
)
