"""How the pipeline's answers are scored."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from groundsight.cache import Cache
from groundsight.judges.catalogue import build_judge
from groundsight.metrics.catalogue import find_metrics
from groundsight.settings.cluster import ClusterSettings
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.rag_pipeline import PipelineSettings

_OF_CITATIONS = (
    *("faithfulness", "groundedness", "citation_recall", "citation_precision", "utilisation"),
)
_OF_CONTENT = ("answer_rate", "correctness", "informativeness", "completeness", "relevance")
_OF_MODALITIES = {
    "text": ("citation_precision_text", "utilisation_text"),
    "image": ("citation_precision_image", "utilisation_image"),
}


class ScoringStep:
    """Raises `InputError` at once for a judge or metric that would fail after hours of work."""

    def __init__(self, settings: PipelineSettings, k: int) -> None:
        self._settings = settings
        self._k = k
        find_metrics([*(settings.metrics or ()), *settings.fail_under], k)
        with Cache() as cache, closing(build_judge(settings.for_judge(), cache)) as judge:
            self._kinds = judge.kinds

    def settings_for(
        self, answers: Path, out: Path, documents: str, fields: set[str], modalities: set[str]
    ) -> EvalSettings:
        own = self._settings
        return EvalSettings.of(
            own.for_judge(),
            own.part(ClusterSettings),
            protocol=own.protocol,
            cluster_by=own.cluster_by,
            fail_under=own.fail_under,
            min_coverage=own.min_coverage,
            allow_urls=own.allow_urls,
            data=answers,
            out=out,
            overwrite=True,
            k=self._k,
            metrics=own.metrics or self._possible(self._wanted(documents, modalities), fields),
        )

    def _wanted(self, documents: str, modalities: set[str]) -> list[str]:
        """The model was asked to cite, so it is scored on that even if it never does."""
        if documents == "none":
            return list(_OF_CONTENT)
        ranking = () if documents == "gold" else (f"ndcg@{self._k}", f"recall@{self._k}")
        apart = [name for it, names in _OF_MODALITIES.items() if it in modalities for name in names]
        return [*_OF_CITATIONS, *_OF_CONTENT, *ranking, *apart]

    def _possible(self, names: Sequence[str], fields: set[str]) -> list[str]:
        traits = {name: it.get_traits() for name, it in find_metrics(names, self._k).items()}
        return [
            name
            for name, needs in traits.items()
            if self._kinds.issuperset(needs.kinds)
            and all(fields.intersection(field.split("|")) for field in needs.fields)
        ]
