_target_: groundsight.compat.autorag_plugin.configs.RetrievalMetric
description: Recall at 10
metric: recall@10
