"""The layouts of other tools' files. The first that fits a file's rows is used."""

from groundsight.readers.layouts.benchmarks import BEIR, LMMS_EVAL, VIDORE, VLMEVALKIT
from groundsight.readers.layouts.chat_logs import CHAT_LOGS
from groundsight.readers.layouts.deepeval import DEEPEVAL, DEEPEVAL_CONVERSATIONS
from groundsight.readers.layouts.evaluators import INSPECT, PROMPTFOO
from groundsight.readers.layouts.programs import (
    AZURE,
    INPUT_AND_OUTPUT,
    LANGCHAIN,
    LLAMAINDEX_RESULTS,
    REQUEST_AND_RESPONSE,
)
from groundsight.readers.layouts.rag_tools import LLAMAINDEX, RAGAS
from groundsight.readers.layouts.replaced_tools import MAVIS, VISUAL_COT_EVAL
from groundsight.readers.layouts.tracing import TRACES

LAYOUTS = (
    *TRACES,
    INSPECT,
    PROMPTFOO,
    LMMS_EVAL,
    DEEPEVAL,
    DEEPEVAL_CONVERSATIONS,
    LLAMAINDEX_RESULTS,
    *CHAT_LOGS,
    MAVIS,
    VISUAL_COT_EVAL,
    VIDORE,
    LANGCHAIN,
    AZURE,
    LLAMAINDEX,
    RAGAS,
    VLMEVALKIT,
    BEIR,
    INPUT_AND_OUTPUT,
    REQUEST_AND_RESPONSE,
)
