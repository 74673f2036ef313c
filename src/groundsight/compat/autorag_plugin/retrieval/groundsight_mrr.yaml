_target_: groundsight.compat.autorag_plugin.configs.RetrievalMetric
description: The reciprocal rank of the first relevant item
metric: mrr
